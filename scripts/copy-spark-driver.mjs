// The driver ships as source: Spark compiles it when a job starts.
import { cpSync } from "node:fs";

cpSync(new URL("../src/spark/driver", import.meta.url), new URL("../dist/spark", import.meta.url), { recursive: true });
