import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button";
import { Card } from "../ui/page";
import { type ChangeDraft, NEW_CHANGE, type PolicyDraft } from "./draft";
import { binder, Input, ROLE_LIST, Row } from "./inputs";

const TYPES = { setQuota: "Quota", setWeight: "Weight", updateSettings: "Strategy" };

interface ChangeProps {
  change: ChangeDraft;
  path: string;
  onChange: (change: ChangeDraft) => void;
}

function ChangeFields({ change, path, onChange }: ChangeProps): ReactNode {
  const bind = binder(change, `${path}.command.`, onChange);
  const { type } = change;
  return (
    <>
      <Input {...bind("at")} path={`${path}.at`} label="After" placeholder="0m" className="w-20" />
      <Input {...bind("type")} label="Set" options={TYPES} className="w-28" />
      {type === "updateSettings" ? (
        <Input
          {...bind("strategy")}
          label="Strategy"
          options={{ spread: "Spread", pack: "Pack" }}
          className="w-28"
        />
      ) : (
        <Input {...bind("role")} label="Role" list={ROLE_LIST} className="w-36 grow" />
      )}
      {type === "setWeight" && <Input {...bind("weight")} label="Weight" className="w-20" />}
      {type === "setQuota" && (
        <div className="flex basis-full flex-wrap gap-x-3 gap-y-2">
          <Input
            {...bind("guarantee")}
            label="Guarantee"
            placeholder="None, or cpu=8; memory=32GiB"
            className="w-48 grow"
          />
          <Input
            {...bind("limit")}
            label="Limit"
            placeholder="No limit, or cpu=16"
            className="w-48 grow"
          />
        </div>
      )}
    </>
  );
}

interface PolicyEditorProps {
  policy: PolicyDraft;
  position: number;
  onChange: (policy: PolicyDraft) => void;
}

export function PolicyEditor({ policy, position, onChange }: PolicyEditorProps): ReactNode {
  const { name, changes } = policy;
  const path = `policies.${position}`;
  const change = (next: readonly ChangeDraft[]): void => onChange({ name, changes: next });
  const add = (
    <Button variant="quiet" onClick={() => change([...changes, NEW_CHANGE])}>
      <Plus /> Add a change
    </Button>
  );
  return (
    <Card title={position === 0 ? "First policy" : "Second policy"} aside={add}>
      <Input
        path={`${path}.name`}
        label="Name"
        value={name}
        className="px-4 pb-3"
        onChange={(next) => onChange({ name: next, changes })}
      />
      {changes.map((each, at) => (
        <Row key={at} label={`change ${at + 1}`} onRemove={() => change(changes.toSpliced(at, 1))}>
          <ChangeFields
            change={each}
            path={`${path}.changes.${at}`}
            onChange={(next) => change(changes.with(at, next))}
          />
        </Row>
      ))}
      {changes.length === 0 && (
        <p className="border-t px-4 py-3 text-muted">
          No changes: the cluster’s quotas, weights and settings as they are now.
        </p>
      )}
    </Card>
  );
}
