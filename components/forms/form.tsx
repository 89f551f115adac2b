"use client";

/** The frame of every form: it saves, shows a refusal beside its field, and keeps what was typed. */
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useRef, useState } from "react";
import { isSameData } from "@/lib/model/equal";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { asFormError, FormError } from "./api";
import { Sheet } from "./sheet";
import { useSheets } from "./sheet-context";
import type { FormRequest } from "./catalogue";
import { FOCUSABLE_FIELD, type Values, valuesOf } from "./values";

interface FormState {
  readonly values: Values;
  /** Its `field` is the name of an input of this form, or undefined. */
  readonly error: FormError | undefined;
  /** The refusal that the preview foresees. */
  readonly foreseen?: FormError;
}

const FormContext = createContext<FormState>({ values: {}, error: undefined });

export function useForm(): FormState {
  return use(FormContext);
}

/** The input that a refusal is about: the one of that name, its nearest owner, or its first member. */
function inputFor(form: HTMLFormElement, field: string | undefined): HTMLInputElement | undefined {
  const inputs = [...form.querySelectorAll<HTMLInputElement>(FOCUSABLE_FIELD)];
  return (
    inputs.find(({ name }) => name === field) ??
    inputs.find(({ name }) => field?.startsWith(`${name}.`) || name.startsWith(`${field}.`))
  );
}

/** The code of a `FormError` that is no fault: the form only waits to be submitted again. */
export const UNCONFIRMED = "unconfirmed";

export interface Frame {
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
  /** The form that takes this one's place. */
  readonly next?: FormRequest;
}

interface FormProps extends Frame {
  /** Without it the form only asks a question, and its button closes it. */
  save?: (values: Values) => Promise<Saved>;
  onValues?: (values: Values) => void;
  /** Stays in view below the fields. */
  pane?: ReactNode;
  foreseen?: FormError;
}

export function Form(props: FormProps): ReactNode {
  const { title, intro, submitLabel, destructive, save, onValues, pane, foreseen, children } =
    props;
  const router = useRouter();
  const { open, close, announce } = useSheets();
  const [values, setValues] = useState<Values>();
  const [error, setError] = useState<FormError>();
  const [saving, setSaving] = useState(false);
  const top = useRef<HTMLDivElement>(null);
  const isUnconfirmed = error?.code === UNCONFIRMED;
  useEffect(() => {
    top.current?.scrollIntoView({ block: "nearest" });
  }, [error]);

  const read = (form: HTMLFormElement): void => {
    const current = valuesOf(form);
    if (isSameData(current, values)) return;
    // Any field may be what mends a refusal.
    setError(undefined);
    setValues(current);
    onValues?.(current);
  };
  const submit = async (form: HTMLFormElement): Promise<void> => {
    if (!save) return;
    setSaving(true);
    try {
      const unfinished = form.querySelector<HTMLInputElement>("[type=datetime-local]:invalid");
      if (unfinished)
        throw new FormError("Give both a date and a time, or neither.", unfinished.name);
      const { message, goTo, next } = await save(valuesOf(form));
      // By now this form may have been closed, and another opened.
      if (next) open(next, null);
      else if (form.isConnected) close();
      announce(message);
      if (goTo) router.push(goTo);
      else router.refresh();
    } catch (thrown) {
      const refusal = asFormError(thrown);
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
        // After each render too, since some fields come and go with the values of others.
        ref={(form) => {
          if (form) read(form);
        }}
        onChange={({ currentTarget }) => read(currentTarget)}
        // A button may add or remove fields, which is no change event.
        onClick={({ currentTarget }) => requestAnimationFrame(() => read(currentTarget))}
        // In a text area, Enter alone makes a new line.
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }}
        onSubmit={(event) => {
          event.preventDefault();
          if (!saving) void submit(event.currentTarget);
        }}
      >
        <div className="flex flex-1 flex-col gap-5 overflow-y-auto p-5">
          {intro && <p className="wrap-anywhere text-muted">{intro}</p>}
          {error && !error.field && !isUnconfirmed && (
            <div ref={top}>
              <ErrorNotice>{error.message}</ErrorNotice>
            </div>
          )}
          <FormContext value={{ values: values ?? {}, error, foreseen }}>{children}</FormContext>
        </div>
        {pane}
        {isUnconfirmed && (
          <p role="alert" className="border-t bg-accent-soft px-5 py-2">
            {error.message}
          </p>
        )}
        <div className="flex justify-end gap-2 border-t px-5 py-3.5">
          <Button onClick={close}>{save ? "Cancel" : submitLabel}</Button>
          {save && (
            <Button
              type="submit"
              variant={destructive ? "danger" : "primary"}
              aria-disabled={saving}
            >
              {saving ? "Saving…" : submitLabel}
            </Button>
          )}
        </div>
      </form>
    </Sheet>
  );
}
