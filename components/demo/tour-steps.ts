/** The tour. It quotes no figure, as the pages show those and anyone may have edited the demo. */
import type { Parameters } from "@/lib/model/paths";

export interface TourStep {
  readonly story: string;
  readonly title: string;
  readonly text: string;
  readonly segments: readonly string[];
  readonly parameters?: Parameters;
  /** How the title of the card, or the name of the table, that shows it begins. */
  readonly place: string;
}

const FABRIC = "Service Fabric";
const DCOS = "DC/OS";

export const TOUR: readonly TourStep[] = [
  {
    story: FABRIC,
    title: "A request is booked, a limit is enforced",
    text: "Placement counts only what a task requests. Its limit is the most that the runtime lets it use. The storefront may burst past its request, and its containers divide its CPU limit by their shares.",
    segments: ["workloads", "storefront"],
    place: "Requests against limits",
  },
  {
    story: FABRIC,
    title: "Part of each machine is kept back",
    text: "The operating system needs room too, so a node offers only a percentage of its machine. A node is full when the requests on it reach that capacity.",
    segments: ["nodes", "general-a1"],
    place: "How its capacity is derived",
  },
  {
    story: FABRIC,
    title: "Limits can promise more than a node has",
    text: "Requests stay within capacity, but nothing holds the sum of the limits there. The thumbnailer sets only limits, so it books nothing, and this node's thin bar of limits runs past the end.",
    segments: ["nodes", "general-b2"],
    place: "Requests against limits",
  },
  {
    story: FABRIC,
    title: "The noisy neighbour",
    text: "That is harmless until the tasks are all busy together. Then they compete for the same cores, and a task can get less than it requested. Here is what each would be left with.",
    segments: ["nodes", "general-b2"],
    place: "If everything bursts at once",
  },
  {
    story: FABRIC,
    title: "Work that declares nothing is the loudest",
    text: "With no request and no limit, legacy-cron looks free to placement and has no ceiling. Give such work a size, or keep it away from the rest with a constraint.",
    segments: ["nodes", "general-a3"],
    place: "If everything bursts at once",
  },
  {
    story: DCOS,
    title: "A role is whoever holds resources",
    text: "It may be a team, a service or a class of jobs. Roles form a tree, and each appears as soon as something names it. Reservations, quotas and weights all attach to roles.",
    segments: ["roles"],
    place: "Roles",
  },
  {
    story: DCOS,
    title: "A reservation sets aside room on one node",
    text: "Kafka keeps cores, memory and ports on each broker, which no other role gets even while they are idle. Those are dynamic and can be released; the public agent's is static, and changes only with the node drained.",
    segments: ["reservations"],
    place: "Reservations",
  },
  {
    story: DCOS,
    title: "A quota holds across the cluster",
    text: "Jenkins starts agents as builds come in. Its guarantee is kept for it even when it is quiet, and at its limit further agents wait. Try a higher limit under Edit quota: the preview shows them start.",
    segments: ["roles", "ci/jenkins"],
    place: "What is left",
  },
  {
    story: DCOS,
    title: "Weights divide what is contested",
    text: "The Spark tiers all want more, so each is due a share in proportion to its weight. Press Play, then raise the low tier's weight and save it. Nothing is evicted: the shares move as tasks end.",
    segments: ["shares"],
    parameters: { role: "analytics" },
    place: "CPU by role",
  },
];
