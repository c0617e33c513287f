import { afterEach, expect, test, vi } from "vitest";
import { getCgroupLimit, getCoreCount } from "../../src/engine/resources.ts";

afterEach(() => vi.unstubAllEnvs());

// The layouts are those of the kernel's documentation of cgroup v1 and v2.
test.each([
  [
    "a parent in v2",
    "0::/slurm/job_7/step_0/task_0\n",
    { "/slurm/job_7/memory.max": "5000\n", "/slurm/job_7/step_0/task_0/memory.max": "max\n" },
    5000,
  ],
  ["the root of a container", "0::/\n", { "/memory.max": "7000\n" }, 7000],
  [
    "a parent in v1",
    "5:cpu:/other\n4:memory:/job/step\n0::/\n",
    {
      "/memory/job/memory.limit_in_bytes": "3000\n",
      "/memory/job/step/memory.limit_in_bytes": "9223372036854771712\n",
      "/other/memory.max": "1\n",
    },
    3000,
  ],
  ["no cgroup", "", {}, Infinity],
])("the memory limit is found on %s", (_, membership, files, expected) => {
  const readFile = (path) =>
    path === "/proc/self/cgroup" ? membership : (files[path.replace("/sys/fs/cgroup", "")] ?? "");
  expect(getCgroupLimit(readFile)).toBe(expected);
});

test("Slurm's CPU count limits the cores", () => {
  vi.stubEnv("SLURM_CPUS_PER_TASK", "1");
  expect(getCoreCount()).toBe(1);
});
