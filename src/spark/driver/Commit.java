package mapfold;

import java.io.IOException;
import java.util.*;
import java.util.concurrent.*;
import org.apache.hadoop.fs.*;

/**
 * Puts a result in the output's place: a draft folder, or else the parts one by one. It is one request, so that nothing
 * can stop the job while an earlier result is set aside.
 */
final class Commit {
  /** An object store copies a file to rename it, and does several at once as fast as one. */
  private static final int PARALLEL_MOVES = 16;
  private static final String TAKEN = "another job has put its result there";

  private final FileSystem system;
  private final Path output;
  private final Message request;
  private final Path draft;
  private final Path aside;

  Commit(FileSystem system, Path output, Message request) {
    this.system = system;
    this.output = output;
    this.request = request;
    draft = request.text("draft") == null ? null : HadoopFiles.pathOf(request.text("draft"));
    aside = request.text("aside") == null ? null : HadoopFiles.pathOf(request.text("aside"));
  }

  void run() throws IOException {
    if (aside != null) HadoopFiles.check(system.rename(output, aside));
    try {
      if (system.exists(output)) throw new IOException(TAKEN);
      if (draft != null) renameDraft();
      else moveParts(request.list("parts"), request.list("names"));
    } catch (IOException error) {
      if (aside == null || (!system.exists(output) && tryRename(aside, output))) throw error;
      // The draft lies in the work folder, which is about to be removed.
      Path kept = aside.suffix("-by");
      String andNew = draft != null && tryRename(draft, kept) ? ", and the new one in " + kept : "";
      throw new IOException(error.getMessage() + ". The earlier result is kept in " + aside + andNew, error);
    }
    if (aside != null) system.delete(aside, true);
  }

  private void renameDraft() throws IOException {
    HadoopFiles.check(system.rename(draft, output));
    // Where a folder has appeared meanwhile, Hadoop moves the draft into it.
    Path nested = new Path(output, draft.getName());
    if (system.exists(nested) && system.delete(nested, true)) throw new IOException(TAKEN);
  }

  /** If one part can't be moved, none stays. */
  private void moveParts(List parts, List names) throws IOException {
    HadoopFiles.check(system.mkdirs(output));
    List moves = new ArrayList();
    for (int index = 0; index < parts.size(); index++) {
      moves.add(new Move(system, HadoopFiles.pathOf((String) parts.get(index)), new Path(output, (String) names.get(index))));
    }
    ExecutorService threads = Executors.newFixedThreadPool(PARALLEL_MOVES);
    try {
      for (Object move : threads.invokeAll(moves)) ((Future) move).get();
    } catch (Exception error) {
      system.delete(output, true);
      Throwable cause = error.getCause() == null ? (Throwable) error : error.getCause();
      throw new IOException(cause.getMessage(), cause);
    } finally {
      threads.shutdown();
    }
  }

  private boolean tryRename(Path from, Path to) {
    try {
      return system.rename(from, to);
    } catch (IOException refused) {
      return false;
    }
  }
}

final class Move implements Callable {
  private final FileSystem system;
  private final Path from;
  private final Path to;

  Move(FileSystem system, Path from, Path to) {
    this.system = system;
    this.from = from;
    this.to = to;
  }

  public Object call() throws IOException {
    HadoopFiles.check(system.rename(from, to));
    return null;
  }
}
