import { hdfsFolder } from "../core/paths.ts";
import type { Stats } from "../core/stats.ts";
import { printable } from "../core/wording.ts";
import { localTime } from "../hadoop/local-time.ts";
import { HDFS_URI } from "../input/hdfs.ts";
import { submit } from "../programs/streaming/plan.ts";
import { runFromCommand } from "./job-command.ts";
import { OWN_FLAGS, parseStreamingArguments } from "./streaming-arguments.ts";

const HELP = `Examples:
  mapfold streaming -input in -output out -mapper ./mapper.py -reducer ./reducer.py
  mapfold streaming -input 'logs/*.gz' -output out -mapper 'cut -f 2,3' -reducer NONE
  mapfold streaming -D stream.num.map.output.key.fields=2 -input in -output out -mapper cat -numReduceTasks 4

Usage: mapfold streaming -input PATH... -output DIR [options]

It takes the command line of Hadoop Streaming. Commands start without a shell.

  -input PATH...        Files, folders or globs; repeat it, or use commas
  -output DIR           A new folder for part-00000, … and _SUCCESS
  -mapper COMMAND       The program that maps [writes offset, tab, line]
  -combiner COMMAND     The program that shrinks map output before the shuffle
  -reducer COMMAND      The program that reduces, or NONE, or aggregate [writes the sorted pairs]
  -numReduceTasks N     The number of parts; 0 writes what each map task prints [1]
  -inputformat CLASS    TextInputFormat, KeyValueTextInputFormat, NLineInputFormat or CombineTextInputFormat
  -partitioner CLASS    HashPartitioner or KeyFieldBasedPartitioner
  -io PROTOCOL          text or keyonlytext
  -D NAME=VALUE         A Hadoop setting, under its old or new name
  -conf FILE            Settings in Hadoop's XML form
  -cmdenv NAME=VALUE    A variable for the commands
  -files PATH[#NAME],…  Put these in the commands' working folder; also -file, -cacheFile
  -lazyOutput           Write no empty parts

mapfold's own options:
`;

/** Where the defaults are Hadoop's. */
const OWN_HELP: Record<string, string> = {
  attempts: "Tries for a task that fails or hangs [4]",
  splitSize: "Bytes for each map task [32M]",
  quiet: "No progress and no counters",
};

function help(): string {
  const lines = OWN_FLAGS.map((option) => `  --${option.flag.padEnd(20)}${OWN_HELP[option.name] ?? option.help}\n`);
  return HELP + lines.join("");
}

/** In the layout of Hadoop's, for the scripts that search it. */
function counterReport({ counters, counterGroups = {} }: Stats): string {
  const groups = new Map<string, [string, number][]>([
    [
      "Map-Reduce Framework",
      [
        ["Map input records", counters.mapInputRecords],
        ["Map output records", counters.mapOutputRecords],
        ["Reduce input groups", counters.reduceInputGroups],
        ["Reduce output records", counters.reduceInputGroups && counters.outputRecords],
      ],
    ],
    ["File Input Format Counters", [["Bytes Read", counters.inputBytes]]],
    ["File Output Format Counters", [["Bytes Written", counters.outputBytes]]],
  ]);
  for (const [group, members] of Object.entries(counterGroups))
    groups.set(group, [...(groups.get(group) ?? []), ...Object.entries(members)]);
  const lines = [...groups].flatMap(([group, members]) => [
    `\t${group}`,
    ...members.map(([name, amount]) => `\t\t${name}=${amount}`),
  ]);
  return printable(`Counters: ${lines.length - groups.size}\n${lines.join("\n")}\n`);
}

/** Begins a line as Hadoop's logger does. Programs such as mrjob find the counters by it. */
function logged(source: string, message: string): string {
  return `${localTime(new Date()).replace(".", ",")} INFO ${source}: ${message}`;
}

/** `asHadoop` is for `hadoop jar`, whose plain paths are in HDFS if there is one, and which logs in place of showing progress. */
export async function runStreaming(args: string[], asHadoop: boolean): Promise<void> {
  const request = await parseStreamingArguments(args, asHadoop && hdfsFolder() !== undefined ? HDFS_URI : undefined);
  if (!request) return void process.stdout.write(help());
  const { job, options } = await submit(request);
  const { own } = request;
  const stats = await runFromCommand(job, { ...own, ...options, quiet: own.quiet || asHadoop });
  if (own.quiet || own.logJson) return;
  if (!asHadoop) return void process.stderr.write(counterReport(stats));
  process.stderr.write(logged("mapreduce.Job", counterReport(stats)));
  process.stderr.write(logged("streaming.StreamJob", `Output directory: ${printable(request.output)}\n`));
}
