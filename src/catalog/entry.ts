import type { CatalogEntry } from "../model/catalog-entry.js";
import type { MapKind } from "../model/key-change.js";

/** In `kinds`: the own metadata of every Kubernetes object. */
export const ANY_OBJECT = "any Kubernetes object";
/** In `kinds`: the metadata of a workload's pod template. */
export const POD_TEMPLATE = "pod template";

/** Keys that share their facts. A key with facts of its own is given as an object. */
export interface KeyGroup extends Omit<CatalogEntry, "key"> {
  map: MapKind;
  source: string;
  keys: readonly (string | (Pick<CatalogEntry, "key"> & Partial<CatalogEntry>))[];
}
