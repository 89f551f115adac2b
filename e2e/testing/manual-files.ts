/** The files that a page's commands name and a reader brings, by page. */
import * as k8s from "@/lib/formats/kubernetes/testing/objects";
import * as sf from "@/lib/formats/service-fabric/testing/files";

const FILES: Record<string, () => sf.Files | Promise<sf.Files>> = {
  "docs/kubernetes.md": () => ({
    "cluster.json": JSON.stringify(
      k8s.list(
        k8s.node("n1"),
        k8s.namespace("web", { team: "shop" }),
        k8s.pod("web/front", "n1", k8s.box("1/1Gi")),
      ),
    ),
    "deployment.yaml": JSON.stringify(k8s.deployment("web/api", 2, k8s.box("1/1Gi"))),
  }),
  "docs/service-fabric.md": async () => ({
    "ClusterManifest.xml": sf.clusterManifest(),
    "Cloud.xml": sf.SHOP["ApplicationParameters/Cloud.xml"],
    "Shop.sfpkg": await sf.zipOf(
      Object.fromEntries(Object.entries(sf.SHOP).filter(([name]) => !name.includes("Parameters"))),
    ),
    ...Object.fromEntries(Object.entries(sf.SHOP).map(([name, text]) => [`Shop/${name}`, text])),
  }),
};

export async function filesFor(page: string): Promise<sf.Files> {
  return (await FILES[page]?.()) ?? {};
}
