/** Every form, by the name that opens it. */
import type { ComponentProps } from "react";
import type { DraftRecord } from "@/lib/model/drafts";
import { ResetDemoForm } from "../demo/controls";
import { WeightsForm } from "../shares/weights-form";
import { LeadViewForm } from "../shell/lead-view";
import {
  GroupForm,
  NewTokenForm,
  PasswordForm,
  PersonForm,
  RemoveHolderForm,
  TokenForm,
} from "./access-forms";
import { FixForm, UndoForm } from "./batch-forms";
import { CopyClusterForm, DeleteClusterForm, NewClusterForm } from "./cluster-forms";
import { ApplyDraftForm, DeleteDraftForm, NewDraftForm } from "./draft-forms";
import { AddNodesForm, LoseForm, MoveQuotaForm, RebalanceStepForm } from "./draft-step-forms";
import { FitForm } from "./fit-form";
import { MetricForm } from "./metric-form";
import { NodeForm, NodeLabelsForm, NodeStateForm, RemoveNodeForm } from "./node-forms";
import { NodeTypeForm, RemoveNodeTypeForm } from "./node-type-forms";
import { ApproveForm, AskForm, CloseRequestForm } from "./request-forms";
import { EditReservationForm, ReleaseForm, ReserveForm } from "./reservation-forms";
import { QuotaForm, RulesForm, WeightForm } from "./role-forms";
import { SettingsForm } from "./settings-form";
import { FinishTaskForm, RemoveWorkloadForm, ScaleForm, UpgradingForm } from "./task-forms";
import { WorkloadForm } from "./workload-form";

export const FORMS = {
  newCluster: NewClusterForm,
  copyCluster: CopyClusterForm,
  deleteCluster: DeleteClusterForm,
  settings: SettingsForm,
  metric: MetricForm,
  nodeType: NodeTypeForm,
  removeNodeType: RemoveNodeTypeForm,
  node: NodeForm,
  nodeState: NodeStateForm,
  nodeLabels: NodeLabelsForm,
  removeNode: RemoveNodeForm,
  quota: QuotaForm,
  weight: WeightForm,
  weights: WeightsForm,
  rules: RulesForm,
  ask: AskForm,
  approve: ApproveForm,
  closeRequest: CloseRequestForm,
  reserve: ReserveForm,
  editReservation: EditReservationForm,
  release: ReleaseForm,
  workload: WorkloadForm,
  scale: ScaleForm,
  upgrading: UpgradingForm,
  removeWorkload: RemoveWorkloadForm,
  finishTask: FinishTaskForm,
  fix: FixForm,
  undo: UndoForm,
  fit: FitForm,
  newDraft: NewDraftForm,
  applyDraft: ApplyDraftForm,
  deleteDraft: DeleteDraftForm,
  moveQuota: MoveQuotaForm,
  addNodes: AddNodesForm,
  lose: LoseForm,
  rebalanceStep: RebalanceStepForm,
  person: PersonForm,
  group: GroupForm,
  token: TokenForm,
  newToken: NewTokenForm,
  removeHolder: RemoveHolderForm,
  password: PasswordForm,
  leadView: LeadViewForm,
  resetDemo: ResetDemoForm,
};

/** Data and no element, so that a server component can ask for a form. */
export type FormRequest = {
  [Name in keyof typeof FORMS]: { form: Name; props: ComponentProps<(typeof FORMS)[Name]> };
}[keyof typeof FORMS] & { draft?: DraftRecord };
