/** Kubernetes objects, as short as a test can write them. */
const amounts = (size: string | object) => {
  if (typeof size !== "string") return size;
  const [cpu, memory] = size.split("/");
  return { ...(cpu && { cpu }), ...(memory && { memory }) };
};

/** A size is "cpu/memory", or a map. */
export const box = (
  requests: string | object = "",
  limits: string | object = "",
  more: object = {},
) => ({
  name: "app",
  image: "image",
  resources: { requests: amounts(requests), limits: amounts(limits) },
  ...more,
});

export const sidecar = (requests: string, limits = "") =>
  box(requests, limits, { name: "sidecar", restartPolicy: "Always" });
export const init = (requests: string, limits = "") => box(requests, limits, { name: "init" });

const metadataOf = (path: string, more: object = {}) => {
  const [name, namespace] = path.split("/").reverse();
  return { name, ...(namespace && { namespace }), ...more };
};

interface More {
  metadata?: object;
  spec?: object;
  status?: object;
}

export const node = (
  name: string,
  size: string | object = "8/32Gi",
  { metadata, spec, status }: More = {},
) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: metadataOf(name, metadata),
  spec,
  status: { allocatable: { pods: "110", ...amounts(size) }, ...status },
});

/** `path` is "namespace/name". */
export const pod = (
  path: string,
  nodeName: string | undefined,
  containers: object | object[],
  { metadata, spec, status }: More = {},
) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: metadataOf(path, metadata),
  spec: {
    nodeName,
    containers: [containers].flat().map((one, at) => (at > 0 ? { ...one, name: `app${at}` } : one)),
    ...spec,
  },
  status: { phase: nodeName ? "Running" : "Pending", ...status },
});

export const ownedBy = (kind: string, name: string, hash?: string) => ({
  ownerReferences: [
    {
      apiVersion: "apps/v1",
      kind,
      name: hash ? `${name}-${hash}` : name,
      uid: name,
      controller: true,
    },
  ],
  ...(hash && { labels: { "pod-template-hash": hash } }),
});

export const namespace = (name: string, labels: object = {}) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name, labels },
});

export const quota = (path: string, hard: object, used?: object, spec: object = {}) => ({
  apiVersion: "v1",
  kind: "ResourceQuota",
  metadata: metadataOf(path),
  spec: { hard, ...spec },
  status: used && { hard, used },
});

export const limitRange = (path: string, rule: object) => ({
  apiVersion: "v1",
  kind: "LimitRange",
  metadata: metadataOf(path),
  spec: { limits: [{ type: "Container", ...rule }] },
});

export const podSample = (path: string, containers: Record<string, string>) => ({
  apiVersion: "metrics.k8s.io/v1beta1",
  kind: "PodMetrics",
  metadata: metadataOf(path),
  containers: Object.entries(containers).map(([name, size]) => ({ name, usage: amounts(size) })),
});

export const nodeSample = (name: string, size: string) => ({
  apiVersion: "metrics.k8s.io/v1beta1",
  kind: "NodeMetrics",
  metadata: { name },
  usage: amounts(size),
});

export const deployment = (
  path: string,
  replicas: number,
  container: object,
  { spec, podSpec }: { spec?: object; podSpec?: object } = {},
) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: metadataOf(path),
  spec: { replicas, template: { spec: { containers: [container], ...podSpec } }, ...spec },
});

/** With its keys in kubectl's order. */
export const list = (...items: object[]) => ({
  apiVersion: "v1",
  items,
  kind: "List",
  metadata: { resourceVersion: "" },
});
