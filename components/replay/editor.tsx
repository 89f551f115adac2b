import { Play } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";
import { FileEditor, StreamsEditor } from "./demand-editor";
import type { Draft } from "./draft";
import { FaultContext, Input, ROLE_LIST } from "./inputs";
import { PolicyEditor } from "./policy-editor";
import type { Fault } from "./use-replay";

interface EditorProps {
  ref: Ref<HTMLFormElement>;
  draft: Draft;
  fault: Fault | undefined;
  onChange: (draft: Draft) => void;
  onRun: () => void;
}

export function Editor({ ref, draft, fault, onChange, onRun }: EditorProps): ReactNode {
  const { roles } = useCluster();
  const change = (changes: Partial<Draft>): void => onChange({ ...draft, ...changes });
  const Demand = draft.source === "file" ? FileEditor : StreamsEditor;
  return (
    <form
      ref={ref}
      aria-label="Demand and policies"
      className="flex scroll-mt-4 flex-col gap-5"
      onSubmit={(event) => {
        event.preventDefault();
        onRun();
      }}
    >
      <FaultContext value={fault}>
        <Demand draft={draft} onChange={change} />
        <div className="grid items-start gap-5 xl:grid-cols-2">
          {draft.policies.map((policy, at) => (
            <PolicyEditor
              key={at}
              policy={policy}
              position={at}
              onChange={(next) => change({ policies: draft.policies.with(at, next) })}
            />
          ))}
        </div>
        <div className="flex flex-wrap items-end gap-x-6 gap-y-3">
          <Button type="submit" variant="primary">
            <Play /> Run the replay
          </Button>
          {draft.source !== "file" && (
            <Input
              path="seed"
              label="Seed"
              value={draft.seed}
              className="w-28"
              onChange={(seed) => change({ seed })}
            />
          )}
          <label className="flex min-h-8 items-center gap-2">
            <input
              type="checkbox"
              checked={draft.keepsWork}
              onChange={({ target }) => change({ keepsWork: target.checked })}
            />
            Keep the cluster’s own workloads running throughout
          </label>
        </div>
      </FaultContext>
      <datalist id={ROLE_LIST}>
        {roles.map((role) => (
          <option key={role} value={role} />
        ))}
      </datalist>
    </form>
  );
}
