package mapfold;

import java.io.*;
import java.nio.file.Files;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.*;
import org.apache.spark.util.*;

/** A Spark task's Node process, as the records that it gives. Serves the requests of executor/channel.ts. */
final class NodeTask extends Thread implements Iterator, TaskCompletionListener {
  /** Requests go by descriptors 3 and 4, so nothing that a job prints or reads can get among them. */
  private static final String LAUNCH = "exec \"$0\" \"$@\" 3<&0 4>&1 </dev/null 1>&2";
  private static final int NOT_RUNNABLE = 126;
  private static final int NOT_FOUND = 127;
  private static final int LAST_WORDS_BYTES = 1000;

  private final TaskContext context = TaskContext.get();
  private final String node = SparkEnv.get().conf().get("spark.mapfold.node", "node");
  private final Message order;
  private final Iterator input;
  private final HadoopFiles files;
  private final File scratch;
  private final File printed;
  private final Process process;
  private final DataInputStream requests;
  private byte[] record;
  private boolean hasEnded;

  NodeTask(byte[] work, Object index, Iterator input, Configuration conf) throws IOException {
    this.input = input;
    files = new HadoopFiles(conf);
    scratch = Files.createTempDirectory(new File(Utils.getLocalDir(SparkEnv.get().conf())).toPath(), "mapfold", new java.nio.file.attribute.FileAttribute[0]).toFile();
    printed = new File(scratch, "printed");
    order = new Message()
        .withBody(work)
        .with("index", index)
        .with("attempt", Integer.valueOf(context.attemptNumber() + 1))
        .with("scratch", scratch.getAbsolutePath())
        .with("printed", printed.getAbsolutePath());
    String script = SparkFiles.get(Driver.SHIPMENT) + "/node_modules/mapfold/dist/spark-executor.js";
    process = new ProcessBuilder(new String[] {"/bin/sh", "-c", LAUNCH, node, script}).redirectError(printed).start();
    requests = new DataInputStream(process.getInputStream());
    context.addTaskCompletionListener((TaskCompletionListener) this);
    setDaemon(true);
    start();
  }

  /** Spark can't interrupt a read from a pipe, so this thread ends the process of a cancelled task. */
  public void run() {
    try {
      while (process.isAlive() && !context.isInterrupted()) Thread.sleep(100L);
    } catch (InterruptedException stopped) {
      // The process goes either way.
    }
    process.destroyForcibly();
  }

  public void onTaskCompletion(TaskContext completed) {
    process.destroyForcibly();
    files.close();
    FileUtil.fullyDelete(scratch);
  }

  public boolean hasNext() {
    try {
      while (record == null && !hasEnded) {
        Message reply = serve(nextRequest());
        try {
          reply.writeTo(process.getOutputStream());
        } catch (IOException gone) {
          throw death();
        }
      }
    } catch (IOException error) {
      throw new RuntimeException(Driver.forUser(error.getMessage()), error);
    }
    return record != null;
  }

  public Object next() {
    if (!hasNext()) throw new NoSuchElementException();
    byte[] given = record;
    record = null;
    return given;
  }

  private Message nextRequest() throws IOException {
    try {
      return new Message(requests);
    } catch (IOException gone) {
      throw death();
    }
  }

  /** Only "end" ends the records, so a process that dies can't pass for one that is done. */
  private Message serve(Message request) throws IOException {
    if (request.is("begin")) return order;
    if (request.is("take")) return input.hasNext() ? new Message().withBody((byte[]) input.next()) : new Message();
    if (request.is("fail")) throw new IOException(request.text("message"));
    if (request.is("give")) record = request.body;
    else if (request.is("end")) hasEnded = true;
    else return files.serve(request);
    return new Message();
  }

  private IOException death() throws IOException {
    int status;
    try {
      status = process.waitFor();
    } catch (InterruptedException stopped) {
      return new InterruptedIOException("the task was cancelled");
    }
    String executor = "executor " + SparkEnv.get().executorId() + " (" + Utils.localHostName() + ")";
    if (status == NOT_FOUND || status == NOT_RUNNABLE) {
      return new IOException(executor + " can't run \"" + node + "\"\nInstall Node 20.19 or later on every executor, "
          + "or give its path with --spark-conf spark.mapfold.node=PATH.");
    }
    RandomAccessFile file = new RandomAccessFile(printed, "r");
    byte[] lastWords = new byte[(int) Math.min(file.length(), (long) LAST_WORDS_BYTES)];
    file.seek(file.length() - lastWords.length);
    file.readFully(lastWords);
    file.close();
    return new IOException(("Node died on " + executor + " with status " + status + "\n" + new String(lastWords, "UTF-8")).trim());
  }
}
