/** An object that a cluster can be asked for. */
export interface ClusterObject {
  apiVersion: string;
  kind: string;
  /** Empty if the plan gives none. */
  namespace: string;
  name: string;
  uid: string | null;
  /** Its name or namespace must not be shown. */
  sensitive: boolean;
}

export function groupOf(apiVersion: string): string {
  return apiVersion.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : "";
}

/** The same for every version of one object. Without a namespace, an object is in `default` or in none. */
export function objectKey({ apiVersion, kind, namespace, name }: Omit<ClusterObject, "uid" | "sensitive">): string {
  return JSON.stringify([groupOf(apiVersion), kind, namespace || "default", name]);
}
