import { countWake, outlook, pause, progress, resume, wakesSince } from "./brake.js";
import { cancelDelivery, deliveries, retryDelivery } from "./deliveries.js";
import { ack, confirm, fail, handOver, hold, offerAgain, retry, takeBack, wakeCalledOff } from "./receipts.js";

export const mailRules = {
  ...{ countWake, outlook, pause, progress, resume, wakesSince },
  ...{ cancelDelivery, deliveries, retryDelivery },
  ...{ ack, confirm, fail, handOver, hold, offerAgain, retry, takeBack, wakeCalledOff },
};
