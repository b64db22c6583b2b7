export const NEG_STATUS = "cloud.google.com/neg-status";

export function configMap(maps: string, rest = "") {
  return `resource "kubernetes_config_map_v1" "web" {
    metadata {
      name = "web"
      namespace = "NAMESPACE"
      ${maps}
    }${rest && `\n${rest}`}
  }
  `;
}

export function service(annotations = '{ owner = "web" }') {
  return `resource "kubernetes_service_v1" "web" {
    metadata {
      name = "web"
      namespace = "NAMESPACE"
      annotations = ${annotations}
    }
    spec {
      port { port = 80 }
    }
  }
  `;
}

/** A manifest with a map that the default computed_fields does not cover. */
export function alert(labels: string) {
  return `resource "kubernetes_manifest" "web" {
    manifest = {
      apiVersion = "example.com/v1"
      kind = "Alert"
      metadata = { name = "web", namespace = "NAMESPACE" }
      spec = {
        labels = ${labels}
      }
    }
  }
  `;
}

export function labelPatch(name: string, labels: string, rest = "") {
  return `resource "kubernetes_labels" "${name}" {
    api_version = "v1"
    kind = "ConfigMap"
    labels = ${labels}
    metadata {
      name = "web"
      namespace = "NAMESPACE"
    }${rest && `\n${rest}`}
  }
  `;
}

/** Plays GKE's controller, under its field manager's name. */
export function writeNegStatus(stack, name = "service/web") {
  return stack.kubectl("annotate", name, "--overwrite", "--field-manager=glbc", `${NEG_STATUS}={}`);
}

export function writeForeignLabel(stack, spec: object = { labels: { foreign: "x" } }) {
  return stack.kubectl(
    "patch",
    "alert/web",
    "--type=merge",
    "--field-manager=operator",
    "-p",
    JSON.stringify({ spec }),
  );
}
