export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { startRuntime } = await import("@/lib/server/runtime");
    await startRuntime();
  }
}
