CREATE TABLE "clusters" (
    "id" TEXT NOT NULL,
    "incarnation" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "clusters_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "nodes" (
    "cluster" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "nodes_pkey" PRIMARY KEY ("cluster", "name")
);

CREATE TABLE "roles" (
    "cluster" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "roles_pkey" PRIMARY KEY ("cluster", "path")
);

CREATE TABLE "reservations" (
    "cluster" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "reservations_pkey" PRIMARY KEY ("cluster", "id")
);

CREATE TABLE "workloads" (
    "cluster" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "workloads_pkey" PRIMARY KEY ("cluster", "name")
);

CREATE TABLE "task_pages" (
    "cluster" TEXT NOT NULL,
    "workload" TEXT NOT NULL,
    "page" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "task_pages_pkey" PRIMARY KEY ("cluster", "workload", "page")
);

CREATE TABLE "audit_entries" (
    "cluster" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "audit_entries_pkey" PRIMARY KEY ("cluster", "revision")
);

CREATE TABLE "drafts" (
    "cluster" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "drafts_pkey" PRIMARY KEY ("cluster","id")
);

-- CreateTable
CREATE TABLE "receipts" (
    "cluster" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "reply" TEXT NOT NULL,
    "stored_at" BIGINT NOT NULL,

    CONSTRAINT "receipts_pkey" PRIMARY KEY ("cluster", "key")
);

CREATE TABLE "changes" (
    "cluster" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "incarnation" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "changes_pkey" PRIMARY KEY ("cluster", "revision")
);

CREATE TABLE "milestones" (
    "name" TEXT NOT NULL,

    CONSTRAINT "milestones_pkey" PRIMARY KEY ("name")
);

CREATE INDEX "receipts_cluster_stored_at_idx" ON "receipts"("cluster", "stored_at");
