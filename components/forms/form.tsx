"use client";

/** The frame of every form: it saves, shows a refusal beside its field, and keeps what was typed. */
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useRef, useState } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { apiPath } from "@/lib/model/paths";
import type { Outcome } from "@/lib/views/api/schemas";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { callApi, describeEffects, FormError } from "./api";
import { CopyForMesos } from "./mesos-script";
import { Sheet } from "./sheet";
import { useSheets } from "./sheet-context";
import { type EditedRecord, useChangeGuard } from "./use-change-guard";
import { readText, type Values, valuesOf } from "./values";

interface FormState {
  readonly values: Values;
  /** Its `field` is the name of an input of this form, or undefined. */
  readonly error: FormError | undefined;
}

const FormContext = createContext<FormState>({ values: {}, error: undefined });

export function useForm(): FormState {
  return use(FormContext);
}

/** The input that a refusal is about: the one of that name, its nearest owner, or its first member. */
function inputFor(form: HTMLFormElement, field: string | undefined): HTMLInputElement | undefined {
  const inputs = [
    ...form.querySelectorAll<HTMLInputElement>("[name]:not([type=hidden], :disabled)"),
  ];
  return (
    inputs.find(({ name }) => name === field) ??
    inputs.find(({ name }) => field?.startsWith(`${name}.`) || name.startsWith(`${field}.`))
  );
}

interface Frame {
  title: string;
  intro?: ReactNode;
  submitLabel: string;
  destructive?: boolean;
  children?: ReactNode;
}

export interface Saved {
  readonly message: string;
  /** The page to go to, if this one no longer applies. */
  readonly goTo?: string;
}

export function Form(props: Frame & { save: (values: Values) => Promise<Saved> }): ReactNode {
  const { title, intro, submitLabel, destructive, save, children } = props;
  const router = useRouter();
  const { close, announce } = useSheets();
  const [values, setValues] = useState<Values>();
  const [error, setError] = useState<FormError>();
  const [saving, setSaving] = useState(false);
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (error && !error.field) top.current?.scrollIntoView({ block: "nearest" });
  }, [error]);

  const submit = async (form: HTMLFormElement): Promise<void> => {
    setSaving(true);
    try {
      const unfinished = form.querySelector<HTMLInputElement>("[type=datetime-local]:invalid");
      if (unfinished)
        throw new FormError("Give both a date and a time, or neither.", unfinished.name);
      const { message, goTo } = await save(valuesOf(form));
      // By now this form may have been closed, and another opened.
      if (form.isConnected) close();
      announce(message);
      if (goTo) router.push(goTo);
      else router.refresh();
    } catch (thrown) {
      const refusal = thrown instanceof FormError ? thrown : new FormError(String(thrown));
      const input = inputFor(form, refusal.field);
      setError(new FormError(refusal.message, input?.name, refusal.code));
      input?.closest("details")?.setAttribute("open", "");
      input?.focus();
      setSaving(false);
    }
  };

  return (
    <Sheet title={title}>
      <form
        noValidate
        autoComplete="off"
        className="flex min-h-0 flex-1 flex-col"
        ref={(form) => {
          if (form && !values) setValues(valuesOf(form));
        }}
        onChange={({ currentTarget }) => setValues(valuesOf(currentTarget))}
        onSubmit={(event) => {
          event.preventDefault();
          if (!saving) void submit(event.currentTarget);
        }}
      >
        <div className="flex flex-1 flex-col gap-5 overflow-y-auto p-5">
          {intro && <p className="wrap-anywhere text-muted">{intro}</p>}
          {error && !error.field && (
            <div ref={top}>
              <ErrorNotice>{error.message}</ErrorNotice>
            </div>
          )}
          <FormContext value={{ values: values ?? {}, error }}>{children}</FormContext>
        </div>
        <div className="flex justify-end gap-2 border-t px-5 py-3.5">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant={destructive ? "danger" : "primary"} aria-disabled={saving}>
            {saving ? "Saving…" : submitLabel}
          </Button>
        </div>
      </form>
    </Sheet>
  );
}

interface CommandFormProps extends Frame {
  commands: (values: Values) => CommandInput[] | Promise<CommandInput[]>;
  /** What to say once it is saved, before its effects on tasks. */
  done: string;
  goTo?: string;
  edits?: EditedRecord;
  /** Whether Mesos has calls for this edit. */
  forMesos?: boolean;
}

/** A form whose fields make one batch of commands. */
export function CommandForm({
  commands,
  done,
  goTo,
  edits,
  forMesos,
  children,
  ...frame
}: CommandFormProps): ReactNode {
  const { id } = useCluster();
  const requireUnchanged = useChangeGuard(id, edits);
  const save = async (values: Values): Promise<Saved> => {
    const batch = { commands: await commands(values), reason: readText(values, "reason") };
    await requireUnchanged();
    const { effects } = await callApi<Outcome>(apiPath(id, "changes"), "POST", batch);
    return { message: `${done} ${describeEffects(effects)}`.trim(), goTo };
  };
  return (
    <Form {...frame} save={save}>
      {children}
      <label className="mt-auto flex flex-col gap-1.5">
        <span className="font-medium">Reason</span>
        <input name="reason" className="control" placeholder="Optional, kept in the audit trail" />
      </label>
      {forMesos && (
        <FormContext.Consumer>
          {({ values }) => <CopyForMesos values={values} commands={commands} />}
        </FormContext.Consumer>
      )}
    </Form>
  );
}
