import type { ReactNode } from "react";
import { clusterPath } from "@/lib/model/paths";
import { OpenForm } from "../forms/sheet-context";
import { Only } from "../shell/caller-context";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Empty } from "../ui/page";

export function NoNodes({ cluster }: { cluster: string }): ReactNode {
  const actions = (
    <>
      <Only need="operator">
        <Link href={clusterPath(cluster, ["import"])} className={buttonClass("primary")}>
          Import files
        </Link>
      </Only>
      <OpenForm opens={{ form: "node", props: {} }}>Add a node</OpenForm>
    </>
  );
  return (
    <Empty title="This cluster has no nodes yet" actions={actions}>
      Import your inventory from a spreadsheet, or add nodes by hand.
    </Empty>
  );
}
