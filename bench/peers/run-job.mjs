// Runs a job file through the library. usage: run-job.mjs JOB INPUT OUTPUT_FOLDER
import { runJob } from "../../dist/index.js";

const [job, input, output] = process.argv.slice(2);
await runJob(job, { input, output });
