/** An import's options come as text, and are checked by the reader that has a use for them. */
import { amountsField, nameField, roleField } from "@/lib/model/fields";
import type { FileReport } from "./report";

const FIELDS = {
  role: roleField,
  machine: amountsField,
  application: nameField,
  scheduler: nameField,
};

type Name = keyof typeof FIELDS;

/** Whether they are all sound. Each fault is reported. */
export function checkOptions(options: Partial<Record<Name, unknown>>, report: FileReport): boolean {
  const faults = Object.entries(options).flatMap(([name, value]) => {
    const { error } = FIELDS[name as Name].optional().safeParse(value);
    return error?.issues.map(({ message }) => `The option ${name}: ${message}`) ?? [];
  });
  for (const fault of faults) report.error(fault);
  return faults.length === 0;
}
