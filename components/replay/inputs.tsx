/** Controlled fields, named by their path in the request so that a refusal finds its own. */
import clsx from "clsx";
import { X } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { FieldError } from "../forms/fields";
import { Button } from "../ui/button";
import type { Fault } from "./use-replay";

export const FaultContext = createContext<Fault | undefined>(undefined);

export const ROLE_LIST = "replay-roles";

interface Named {
  path: string;
  label: string;
  className?: string;
}

type ControlProps = Pick<ComponentProps<"input">, "id" | "aria-invalid" | "aria-describedby">;

export function Labelled({
  path,
  label,
  className,
  control,
}: Named & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId();
  const fault = use(FaultContext);
  const invalid = fault !== undefined && `${fault.field}.`.startsWith(`${path}.`);
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="text-xs font-medium text-muted">
        {label}
      </label>
      {control({ id, "aria-invalid": invalid, "aria-describedby": `${id}-error` })}
      {invalid && <FieldError id={`${id}-error`}>{fault.message}</FieldError>}
    </div>
  );
}

interface InputProps extends Named {
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  list?: string;
  /** Maps each value to its text, and makes this a menu. */
  options?: Readonly<Record<string, string>>;
}

export function Input({
  value,
  onChange,
  placeholder,
  list,
  options,
  ...named
}: InputProps): ReactNode {
  const shared = {
    value,
    className: "control w-full",
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  const control = (props: ControlProps): ReactNode =>
    options ? (
      <select {...props} {...shared}>
        {Object.entries(options).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    ) : (
      <input {...props} {...shared} placeholder={placeholder} list={list} spellCheck={false} />
    );
  return <Labelled {...named} control={control} />;
}

/** For a record of text: the props that tie an input to one of its members. */
export function binder<Key extends string>(
  record: Readonly<Record<Key, string>>,
  prefix: string,
  onChange: (record: Record<Key, string>) => void,
): (key: Key) => Pick<InputProps, "path" | "value" | "onChange"> {
  return (key) => ({
    path: prefix + key,
    value: record[key],
    onChange: (value) => onChange({ ...record, [key]: value }),
  });
}

interface RowProps {
  label: string;
  onRemove: (() => void) | undefined;
  children: ReactNode;
}

export function Row({ label, onRemove, children }: RowProps): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex items-start gap-1 border-t px-4 py-3">
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-x-3 gap-y-2">{children}</div>
      {onRemove && (
        <Button variant="quiet" className="mt-6" aria-label={`Remove ${label}`} onClick={onRemove}>
          <X />
        </Button>
      )}
    </div>
  );
}
