/** Finds the package that hosts a service type. Only a service manifest says so for certain. */
import { quoted, someOf } from "../report";
import { elementsAt } from "./element";
import { Fields, Names } from "./fields";
import type { ServicePackage } from "./packages";
import { UNSET } from "./policies";

export interface ServiceType {
  readonly host?: ServicePackage;
  /** Its element in the service manifest, if that came. */
  readonly declared?: Fields;
  readonly isStateful?: boolean;
}

/** Visual Studio names a service's type `WebType` and its package `WebPkg`. */
function stemOf(name: string): string {
  return name.toLowerCase().replace(/(type|pkg|package)$/, "");
}

function isGoverned({ policy, code }: ServicePackage): boolean {
  const isSet = ({ request, limit } = UNSET): boolean => request > 0 || limit > 0;
  return isSet(policy.cpu) || isSet(policy.memory) || code.some((one) => one.policy);
}

export class ServiceTypes {
  private readonly declared = new Map<string, ServiceType>();
  private readonly unseen: readonly ServicePackage[];
  private readonly unseenByStem: ReadonlyMap<string, ServicePackage>;
  private readonly governedUnseen: string;

  constructor(packages: readonly ServicePackage[]) {
    this.unseen = packages.filter(({ manifest }) => !manifest);
    this.unseenByStem = new Map(this.unseen.map((one) => [stemOf(one.name), one]));
    this.governedUnseen = someOf(this.unseen.filter(isGoverned).map(({ name }) => name));
    for (const host of packages) {
      if (!host.manifest) continue;
      const { root, report } = host.manifest;
      const names = new Names("ServiceTypeName", report);
      for (const kind of ["Stateless", "Stateful"]) {
        for (const element of elementsAt(root, "ServiceTypes", `${kind}ServiceType`)) {
          const declared = new Fields(element, report);
          const name = declared.required("ServiceTypeName");
          if (name === undefined || !names.isNew(name, element.line)) continue;
          const other = this.declared.get(name)?.host;
          if (other) declared.refuse("ServiceTypeName", `${quoted(other.name)} declares that too`);
          else this.declared.set(name, { host, declared, isStateful: kind === "Stateful" });
        }
      }
    }
  }

  find(service: Fields, name: string): ServiceType {
    const type = this.declared.get(name);
    if (type) return type;
    const { report, element } = service;
    const host = this.unseen.length === 1 ? this.unseen[0] : this.unseenByStem.get(stemOf(name));
    if (host) {
      const why =
        this.unseen.length === 1 ? "the only package with no service manifest" : "by its name";
      report.info(
        `The type ${quoted(name)} is taken to be of ${quoted(host.name)}, ${why}`,
        element.line,
      );
    } else if (this.unseen.length === 0) {
      service.refuse("ServiceTypeName", "no imported service manifest declares that type");
    } else if (this.governedUnseen) {
      const rule = `only a service manifest says which package hosts it. Add those of ${this.governedUnseen}, and any other that is missing`;
      service.refuse("ServiceTypeName", rule);
    } else {
      const message = `The package of the type ${quoted(name)} is not known. It is ungoverned, as are all that it could be`;
      report.warning(message, element.line);
    }
    return { host };
  }
}
