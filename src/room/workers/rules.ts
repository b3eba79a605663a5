import { giveGrant, grantsFor, revokeGrant } from "./grants.js";
import { hireWorker, workerNotStarted, workerStarted } from "./hiring.js";
import { missWorkers, reportAsWorker, stopWorker } from "./news.js";
import { workerNamed, workersFor } from "./workers.js";

export const workerRules = {
  ...{ giveGrant, revokeGrant, grantsFor },
  ...{ hireWorker, workerStarted, workerNotStarted, reportAsWorker, stopWorker, missWorkers },
  ...{ workersFor, workerNamed },
};
