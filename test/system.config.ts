// The system suite: the files named *.system.ts, which are slow or need a shell and its tools.
import { suite } from "../vitest.config.ts";

export default suite("test/**/*.system.ts", ["test/formats/*.test.ts"]);
