import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Variation } from "@/lib/model/replay";
import { Button } from "../ui/button";
import { Card } from "../ui/page";
import { type Draft, NEW_STREAM } from "./draft";
import { binder, Input, Labelled, ROLE_LIST, Row } from "./inputs";

interface EditorProps {
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
}

const VARIATION_NAMES: Record<Variation, string> = {
  exponential: "Exponentially",
  uniform: "By up to half",
  fixed: "Not at all",
};

export function StreamsEditor({ draft: { streams }, onChange }: EditorProps): ReactNode {
  const add = (
    <Button variant="quiet" onClick={() => onChange({ streams: [...streams, NEW_STREAM] })}>
      <Plus /> Add jobs
    </Button>
  );
  return (
    <Card title="Demand" aside={add}>
      {streams.map((stream, at) => {
        const bind = binder(stream, `demand.${at}.`, (next) =>
          onChange({ streams: streams.with(at, next) }),
        );
        const remove = (): void => onChange({ streams: streams.toSpliced(at, 1) });
        return (
          <Row
            key={at}
            label={`stream ${at + 1}`}
            onRemove={streams.length > 1 ? remove : undefined}
          >
            <Input
              {...bind("role")}
              label="Role"
              placeholder="*"
              list={ROLE_LIST}
              className="w-36 grow"
            />
            <Input {...bind("jobs")} label="Jobs" className="w-20" />
            <Input {...bind("tasks")} label="Tasks in each" className="w-24" />
            <Input {...bind("requests")} label="Each task requests" className="w-48 grow" />
            <Input {...bind("over")} label="Arriving over" className="w-24" />
            <Input {...bind("bursts")} label="Bursts" placeholder="None" className="w-20" />
            <Input {...bind("duration")} label="Running for" className="w-24" />
            <Input
              {...bind("variation")}
              label="Which varies"
              options={VARIATION_NAMES}
              className="w-36"
            />
          </Row>
        );
      })}
    </Card>
  );
}

export function FileEditor({ draft, onChange }: EditorProps): ReactNode {
  const bind = binder(draft.fileOptions, "", (fileOptions) => onChange({ fileOptions }));
  return (
    <Card title="Demand">
      <p className="px-4 pb-3 text-muted">
        One row for each job, with its <b className="font-medium text-ink">arrival</b>, its{" "}
        <b className="font-medium text-ink">duration</b> or{" "}
        <b className="font-medium text-ink">end</b>, and its requests, such as cpu and memory. Times
        are seconds or dates. Columns for role and replicas are optional.
      </p>
      <Row label="log" onRemove={undefined}>
        <Labelled
          path="file"
          label="Log of jobs"
          className="w-72 grow"
          control={(props) => (
            <input
              {...props}
              type="file"
              accept=".csv,.tsv,.txt,text/csv"
              className="w-full rounded-md file:mr-3 file:h-8 file:cursor-pointer file:rounded-md file:border file:border-edge file:px-3 file:font-medium"
              onChange={({ target }) => onChange({ file: target.files?.[0] })}
            />
          )}
        />
        <Input
          {...bind("roleColumn")}
          label="Column of roles"
          placeholder="role"
          className="w-36"
        />
        <Input
          {...bind("role")}
          label="Role if none"
          placeholder="*"
          list={ROLE_LIST}
          className="w-36"
        />
        <Input
          {...bind("decimal")}
          label="Decimal mark"
          options={{ "": "From the file", point: "Point: 1.5", comma: "Comma: 1,5" }}
          className="w-36"
        />
        <Input
          {...bind("dateOrder")}
          label="Order of dates"
          options={{ "": "From the file", dmy: "Day first", mdy: "Month first" }}
          className="w-36"
        />
      </Row>
    </Card>
  );
}
