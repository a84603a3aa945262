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

  /** Hadoop would take all before a colon for a scheme, even in a name such as app-10:00.log. */
  static Path pathOf(String name) {
    return name.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:/.*") || !name.contains(":") ? new Path(name) : new Path(null, null, name);
  }

  Message serve(Message request) throws IOException {
    try {
      Path path = pathOf(request.text("path"));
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
    else if (request.is("move")) check(system.rename(path, pathOf(request.text("to"))));
    else if (request.is("remove")) system.delete(path, true);
    else if (request.is("commit")) new Commit(system, path, request).run();
    else throw new IOException("no such request");
    return reply;
  }

  static void check(boolean succeeded) throws IOException {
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

  void close() {
    IOUtils.closeStream(in);
    IOUtils.closeStream(out);
  }
}
