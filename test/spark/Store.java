import java.io.*;
import java.net.URI;
import org.apache.hadoop.fs.*;

/**
 * Stands in for an object store: the local disk under the scheme "store". It notes each file that a rename would copy
 * in the file that store.log names, and refuses to rename a file to the name store.refuses.
 */
public class Store extends RawLocalFileSystem {
  public URI getUri() {
    return URI.create("store:///");
  }

  public boolean rename(Path from, Path to) throws IOException {
    if (to.getName().equals(getConf().get("store.refuses"))) return false;
    note(pathToFile(from), pathToFile(to));
    return super.rename(from, to);
  }

  private synchronized void note(File from, File to) throws IOException {
    if (from.isDirectory()) {
      for (String name : from.list()) note(new File(from, name), new File(to, name));
      return;
    }
    Writer log = new FileWriter(getConf().get("store.log"), true);
    log.write(to + "\n");
    log.close();
  }
}
