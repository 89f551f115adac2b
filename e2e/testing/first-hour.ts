/** A new user's first tasks, done by the links and buttons that they would find. Each gives where its answer is. */
import { expect, type Page } from "@playwright/test";
import { fill, openForm, press, rowNames, save, visit } from "./pages";

export class FirstHour {
  constructor(
    private readonly page: Page,
    private readonly cluster: string,
  ) {}

  /** The sentence that a page leads with. */
  get lead() {
    return this.page.locator("main header p");
  }

  region(name: string | RegExp) {
    return this.page.getByRole("region", { name });
  }

  async open(name: string) {
    if (!this.page.url().includes(`/clusters/${this.cluster}`))
      await visit(this.page, this.cluster);
    await this.page
      .getByRole("navigation", { name: "Cluster" })
      .getByRole("link", { name })
      .click();
    await this.arriveAt(name);
  }

  async find(name: string) {
    await this.open("Overview");
    await this.page.keyboard.press("/");
    await this.page.getByRole("combobox", { name: "Search" }).fill(name);
    await expect(this.page.getByRole("option", { selected: true })).toContainText(name);
    await this.page.keyboard.press("Enter");
    await this.arriveAt(name);
  }

  async findWhatIsWrong() {
    await this.open("Overview");
    return this.region("Needs attention");
  }

  /** From the demo, which is where a new user is. */
  async load(files: Parameters<Page["setInputFiles"]>[1], options: Record<string, string> = {}) {
    const { page, cluster } = this;
    await visit(page, "demo", "/import");
    await fill(page.getByRole("main"), { "Into the cluster": cluster, ...options });
    await page.getByLabel("Choose files").setInputFiles(files);
    await press(page.getByRole("main"), `Import into ${cluster}`);
    await page.getByRole("link", { name: `Open ${cluster}` }).click();
    await expect(page).toHaveURL(new RegExp(`/clusters/${cluster}$`));
    await expect(page.getByText("Live", { exact: true })).toBeVisible();
    return this.region("Who holds what");
  }

  /** Ends on the page of the node whose CPU limits are highest. */
  async findNodeAtRisk() {
    await this.open("Nodes");
    await this.page.getByRole("link", { name: "CPU limits" }).click();
    await this.page.waitForURL(/sort=-limits.cpu/);
    await rowNames(this.page).first().click();
    return this.region("Tasks");
  }

  async seeWhatIsLeft(role: string) {
    await this.find(role);
    return this.lead;
  }

  async learnWhyItWaits(workload: string) {
    await this.find(workload);
    return this.region("Why it waits");
  }

  async askWhetherMoreFit(workload: string, count: number) {
    await this.find(workload);
    const form = await openForm(this.page, "Will more fit?");
    await form.getByLabel("How many").fill(String(count));
    return form;
  }

  async draft(name: string, step: string, fields: Record<string, string>) {
    await this.open("Plan");
    await save(await openForm(this.page, "New draft"), "Create draft", { Name: name });
    await this.arriveAt(name);
    await save(await openForm(this.page, step), "Add to draft", fields);
    return this.lead;
  }

  async tryWeight(role: string, weight: number) {
    await this.open("Shares");
    await this.page.getByLabel(`Weight of ${role}`, { exact: true }).fill(String(weight));
    return this.page.getByRole("group", { name: "Weights not saved" });
  }

  async reserve(role: string, node: string, until: string) {
    await this.open("Reservations");
    const form = await openForm(this.page, "New reservation");
    const room = { "CPU to reserve": "4", "Memory to reserve": "512MB", Ports: "8112-8114" };
    await fill(form, { Role: role, ...room, Node: node, Expires: until });
    return form;
  }

  private arriveAt(title: string) {
    return expect(this.page.getByRole("heading", { level: 1 })).toHaveText(title);
  }
}
