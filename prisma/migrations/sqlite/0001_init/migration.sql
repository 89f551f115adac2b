CREATE TABLE "clusters" (
    "id" TEXT NOT NULL,
    "incarnation" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("id")
);

CREATE TABLE "nodes" (
    "cluster" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("cluster", "name")
);

CREATE TABLE "roles" (
    "cluster" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("cluster", "path")
);

CREATE TABLE "reservations" (
    "cluster" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("cluster", "id")
);

CREATE TABLE "workloads" (
    "cluster" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("cluster", "name")
);

CREATE TABLE "task_pages" (
    "cluster" TEXT NOT NULL,
    "workload" TEXT NOT NULL,
    "page" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("cluster", "workload", "page")
);

CREATE TABLE "audit_entries" (
    "cluster" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("cluster", "revision")
);

CREATE TABLE "drafts" (
    "cluster" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("cluster", "id")
);

-- CreateTable
CREATE TABLE "receipts" (
    "cluster" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "reply" TEXT NOT NULL,
    "stored_at" BIGINT NOT NULL,

    PRIMARY KEY ("cluster", "key")
);

CREATE TABLE "changes" (
    "cluster" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "incarnation" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    PRIMARY KEY ("cluster", "revision")
);

CREATE TABLE "milestones" (
    "name" TEXT NOT NULL,

    PRIMARY KEY ("name")
);

CREATE INDEX "receipts_cluster_stored_at_idx" ON "receipts"("cluster", "stored_at");
