package mapfold;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.io.IOUtils;

/** Serves the requests of hadoop-files.ts. It keeps one file open for reading and one for writing. */
final class HadoopFiles {
  private static final Map SYSTEMS = new HashMap();

  private final Configuration conf;
  private String inPath;
  private FSDataInputStream in;
  private FSDataOutputStream out;

  HadoopFiles(Configuration conf) {
    this.conf = conf;
  }

  /** Not Hadoop's shared instances, whose local file system puts a .crc file beside every file. */
  private FileSystem systemOf(Path path) throws IOException {
    String key = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    synchronized (SYSTEMS) {
      if (!SYSTEMS.containsKey(key)) {
        Configuration own = new Configuration(conf);
        own.set("fs.file.impl", RawLocalFileSystem.class.getName());
        SYSTEMS.put(key, FileSystem.newInstance(path.toUri(), own));
      }
      return (FileSystem) SYSTEMS.get(key);
    }
  }

  Message serve(Message request) throws IOException {
    try {
      Path path = new Path(request.text("path"));
      return serve(request, systemOf(path), path);
    } catch (Exception error) {
      String cause = error.getMessage() == null ? error.toString() : error.getMessage().split("\n")[0];
      throw new IOException("can't " + request.text("op") + " " + request.text("path") + ": " + cause, error);
    }
  }

  private Message serve(Message request, FileSystem system, Path path) throws IOException {
    Message reply = new Message();
    if (request.is("read")) reply.body = read(request, system, path);
    else if (request.is("write")) out.write(request.body);
    else if (request.is("create")) create(system, path);
    else if (request.is("close")) endFile();
    else if (request.is("find")) reply.with("files", find(system, path));
    else if (request.is("list")) reply.with("files", describe(system.listStatus(path), system.resolvePath(path)));
    else if (request.is("locate")) reply.with("path", system.makeQualified(path).toString());
    else if (request.is("make")) check(system.mkdirs(path));
    else if (request.is("move")) check(system.rename(path, new Path(request.text("to"))));
    else if (request.is("remove")) system.delete(path, true);
    else if (request.is("commit")) commit(request, system, path);
    else throw new IOException("no such request");
    return reply;
  }

  private static void check(boolean succeeded) throws IOException {
    if (!succeeded) throw new IOException("the file system refused");
  }

  private byte[] read(Message request, FileSystem system, Path path) throws IOException {
    if (!request.text("path").equals(inPath)) {
      IOUtils.closeStream(in);
      inPath = null;
      in = system.open(path);
      inPath = request.text("path");
    }
    byte[] bytes = new byte[(int) request.number("bytes")];
    if (in.getPos() != request.number("position")) in.seek(request.number("position"));
    in.readFully(bytes);
    return bytes;
  }

  /** A task that outlives its job must not bring the job's folder back. */
  private void create(FileSystem system, Path path) throws IOException {
    system.getFileStatus(path.getParent());
    out = system.create(path, false);
  }

  private void endFile() throws IOException {
    if (out.hasCapability("hsync")) out.hsync();
    out.close();
    out = null;
  }

  private static List find(FileSystem system, Path path) throws IOException {
    try {
      return Collections.singletonList(describe(system.getFileStatus(path), system.resolvePath(path).toString()));
    } catch (FileNotFoundException missing) {
      return Collections.emptyList();
    }
  }

  private static List describe(FileStatus[] files, Path realFolder) {
    List described = new ArrayList();
    for (int index = 0; files != null && index < files.length; index++) {
      Path path = files[index].getPath();
      described.add(describe(files[index], realFolder + "/" + path.getName()));
    }
    return described;
  }

  private static Map describe(FileStatus file, String realPath) {
    return new Message()
        .with("path", file.getPath().toString())
        .with("realPath", realPath)
        .with("isFolder", Boolean.valueOf(file.isDirectory()))
        .with("bytes", Long.valueOf(file.getLen()))
        .with("modifiedMs", Long.valueOf(file.getModificationTime()))
        .fields;
  }

  /** One request, so that nothing can stop the job between the two renames. */
  private static void commit(Message request, FileSystem system, Path output) throws IOException {
    Path draft = new Path(request.text("draft"));
    Path aside = request.text("aside") == null ? null : new Path(request.text("aside"));
    if (aside != null) check(system.rename(output, aside));
    try {
      if (system.exists(output)) throw new IOException("another job has put its result there");
      check(system.rename(draft, output));
      // Where a folder has appeared meanwhile, Hadoop moves the draft into it.
      Path nested = new Path(output, draft.getName());
      if (system.exists(nested) && system.delete(nested, true)) throw new IOException("another job has put its result there");
    } catch (IOException error) {
      if (aside == null || system.exists(output) || tryRename(system, aside, output)) throw error;
      // The draft lies in the work folder, which is about to be removed.
      Path kept = aside.suffix("-by");
      String andNew = tryRename(system, draft, kept) ? ", and the new one in " + kept : "";
      throw new IOException(error.getMessage() + ". The earlier result is kept in " + aside + andNew, error);
    }
    if (aside != null) system.delete(aside, true);
  }

  private static boolean tryRename(FileSystem system, Path from, Path to) {
    try {
      return system.rename(from, to);
    } catch (IOException refused) {
      return false;
    }
  }

  void close() {
    IOUtils.closeStream(in);
    IOUtils.closeStream(out);
  }
}
