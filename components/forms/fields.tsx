"use client";

/** Labelled controls, each with its hint and with any refusal that names it. */
import { type ComponentProps, type ReactNode, useId } from "react";
import { useForm } from "./form";

export function FieldError({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <p id={id} role="alert" className="text-xs wrap-anywhere text-danger">
      {children}
    </p>
  );
}

interface Labelled {
  name: string;
  label: string;
  hint?: ReactNode;
}

type ControlProps = Pick<
  ComponentProps<"input">,
  "id" | "name" | "aria-invalid" | "aria-describedby"
>;

/** The props that tie a control to its error and hint, and those notes themselves. */
function useNotes(name: string, hint?: ReactNode): { ties: ControlProps; notes: ReactNode } {
  const id = useId();
  const { error } = useForm();
  const invalid = error?.field === name;
  return {
    ties: { id, name, "aria-invalid": invalid, "aria-describedby": `${id}-error ${id}-hint` },
    notes: (
      <>
        {invalid && <FieldError id={`${id}-error`}>{error.message}</FieldError>}
        {hint && (
          <p id={`${id}-hint`} className="text-xs wrap-anywhere text-muted">
            {hint}
          </p>
        )}
      </>
    ),
  };
}

function Field({
  name,
  label,
  hint,
  control,
}: Labelled & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const { ties, notes } = useNotes(name, hint);
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <label htmlFor={ties.id} className="font-medium">
        {label}
      </label>
      {control(ties)}
      {notes}
    </div>
  );
}

export type TextFieldProps = Labelled &
  ComponentProps<"input"> & { suggestions?: readonly string[] };

export function TextField({ name, label, hint, suggestions, ...input }: TextFieldProps): ReactNode {
  const list = useId();
  const control = (props: ControlProps): ReactNode => (
    <>
      <input
        {...props}
        list={suggestions && list}
        spellCheck={false}
        className="control disabled:opacity-50"
        {...input}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>
  );
  return <Field name={name} label={label} hint={hint} control={control} />;
}

export function LinesField({
  name,
  label,
  hint,
  ...area
}: Labelled & ComponentProps<"textarea">): ReactNode {
  const control = (props: ControlProps): ReactNode => (
    <textarea {...props} rows={3} spellCheck={false} className="control h-auto py-1.5" {...area} />
  );
  return <Field name={name} label={label} hint={hint} control={control} />;
}

/** `options` maps each value to its text. */
export function SelectField({
  name,
  label,
  hint,
  options,
  ...select
}: Labelled & ComponentProps<"select"> & { options: Readonly<Record<string, string>> }): ReactNode {
  const control = (props: ControlProps): ReactNode => (
    <select {...props} className="control" {...select}>
      {Object.entries(options).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Field name={name} label={label} hint={hint} control={control} />;
}

export function CheckField({
  name,
  label,
  hint,
  ...input
}: Labelled & ComponentProps<"input">): ReactNode {
  const { ties, notes } = useNotes(name, hint);
  return (
    <div className="flex items-start gap-2.5">
      <input {...ties} type="checkbox" className="mt-0.5" {...input} />
      <div className="min-w-0">
        <label htmlFor={ties.id}>{label}</label>
        {notes}
      </div>
    </div>
  );
}

interface ChoiceFieldProps extends Omit<Labelled, "hint"> {
  defaultValue: string;
  options: readonly { value: string; label: string; hint?: string }[];
}

export function ChoiceField({ name, label, defaultValue, options }: ChoiceFieldProps): ReactNode {
  const { ties, notes } = useNotes(name);
  return (
    <fieldset aria-describedby={ties["aria-describedby"]} className="flex flex-col gap-2">
      <legend className="mb-2 font-medium">{label}</legend>
      {options.map(({ value, label, hint }) => {
        const id = `${ties.id}-${value}`;
        return (
          <div key={value} className="flex items-start gap-2.5">
            <input
              id={id}
              type="radio"
              name={name}
              value={value}
              defaultChecked={value === defaultValue}
              aria-describedby={`${id}-hint`}
              className="mt-0.5"
            />
            <div className="min-w-0">
              <label htmlFor={id}>{label}</label>
              <p id={`${id}-hint`} className="text-xs text-muted">
                {hint}
              </p>
            </div>
          </div>
        );
      })}
      {notes}
    </fieldset>
  );
}

export function Pair({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid grid-cols-2 items-start gap-3">{children}</div>;
}

/** Fields that most people leave alone. */
export function More({
  label,
  open,
  children,
}: {
  label: string;
  open?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <details open={open}>
      <summary className="w-fit rounded font-medium text-accent">{label}</summary>
      <div className="mt-4 flex flex-col gap-5">{children}</div>
    </details>
  );
}
