package mapfold;

import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.*;
import org.apache.spark.api.java.function.*;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.SerializableConfiguration;
import scala.Tuple2;
import scala.reflect.ClassTag$;
import scala.runtime.*;

/** Serves the requests of driver.ts until stdin ends. It moves bytes, and knows nothing of what they mean. */
public final class Driver {
  static final String SHIPMENT = "mapfold-runtime";

  private final Map kept = new ConcurrentHashMap();
  private JavaSparkContext spark;
  private Configuration conf;
  private String workFolder;

  /** Marks a message, so that it can be found again in the stack trace that Spark wraps around it. */
  static String forUser(String message) {
    return "<mapfold>" + message + "</mapfold>";
  }

  /** Others print to stdout too, so a reply is a marked line. */
  static void send(Object id, Message reply) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    reply.with("id", id).writeTo(bytes);
    byte[] line = ("\n@mapfold " + Base64.getEncoder().encodeToString(bytes.toByteArray()) + "\n").getBytes("US-ASCII");
    System.out.write(line, 0, line.length);
    System.out.flush();
  }

  public void serve(JavaSparkContext context) throws IOException {
    spark = context;
    conf = spark.hadoopConfiguration();
    HadoopFiles files = new HadoopFiles(conf);
    ExecutorService threads = Executors.newCachedThreadPool();
    DataInputStream in = new DataInputStream(System.in);
    try {
      for (;;) {
        Message request = new Message(in);
        boolean isAside = request.is("map") || request.is("shuffle") || request.fields.containsKey("alone");
        if (isAside) threads.execute(new Answer(this, request, new HadoopFiles(conf), true));
        else new Answer(this, request, files, false).run();
      }
    } catch (EOFException end) {
      spark.sc().cancelAllJobs();
      spark.stop();
      threads.shutdownNow();
      if (workFolder != null) files.serve(new Message().with("op", "remove").with("path", workFolder));
    }
  }

  Message answer(Message request, HadoopFiles files) throws IOException {
    if (request.is("cores")) return cores(request.list("properties"));
    if (request.is("own")) workFolder = request.text("path");
    else if (request.is("ship")) ship(new File(request.text("folder")));
    else if (request.is("map")) map(request);
    else if (request.is("shuffle")) shuffle(request);
    else if (request.is("forget")) forget();
    else return files.serve(request);
    return new Message();
  }

  /** The properties are those that Spark runs with, so they include the cluster's defaults. */
  private Message cores(List names) {
    Map properties = new HashMap();
    for (Object name : names) {
      if (spark.getConf().contains((String) name)) properties.put(name, spark.getConf().get((String) name));
    }
    return new Message().with("registered", spark.defaultParallelism()).with("properties", properties);
  }

  private void ship(File folder) throws IOException {
    File archive = new File(folder + ".zip");
    ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(archive)));
    zip.setLevel(Deflater.BEST_SPEED);
    pack(folder, "", zip);
    zip.close();
    spark.sc().addArchive(archive.toURI() + "#" + SHIPMENT);
  }

  private static void pack(File folder, String prefix, ZipOutputStream zip) throws IOException {
    for (File file : folder.listFiles()) {
      if (file.isDirectory()) pack(file, prefix + file.getName() + "/", zip);
      else {
        zip.putNextEntry(new ZipEntry(prefix + file.getName()));
        java.nio.file.Files.copy(file.toPath(), zip);
      }
    }
  }

  /** The body, cut at the given sizes. */
  private static List piecesOf(Message request) {
    List pieces = new ArrayList();
    int at = 0;
    for (Object size : request.list("sizes")) {
      int end = at + ((Number) size).intValue();
      pieces.add(Arrays.copyOfRange(request.body, at, end));
      at = end;
    }
    return pieces;
  }

  /** The first piece is the work, and each other the input of one task. The records stay on the executors' disks. */
  private void map(Message request) {
    List pieces = piecesOf(request);
    List inputs = new ArrayList(pieces.subList(1, pieces.size()));
    JavaRDD records = throughNode(spark.parallelize(inputs, inputs.size()), pieces.get(0)).persist(StorageLevel.DISK_ONLY());
    kept.put(request.fields.get("id"), records);
    report(request, records);
  }

  /** The two pieces are the work before the shuffle, on the records of earlier requests, and the work after it. */
  private void shuffle(Message request) {
    List pieces = piecesOf(request);
    List sources = new ArrayList();
    for (Object id : request.list("from")) sources.add(kept.get(id));
    JavaRDD records = sources.isEmpty() ? spark.emptyRDD() : spark.union((JavaRDD[]) sources.toArray(new JavaRDD[0]));
    JavaPairRDD addressed = throughNode(records, pieces.get(0)).mapToPair(new Address());
    JavaRDD delivered = addressed.partitionBy(new HashPartitioner((int) request.number("tasks"))).values();
    report(request, throughNode(delivered, pieces.get(1)));
  }

  private void forget() {
    for (Object records : kept.values()) ((JavaRDD) records).unpersist(false);
    kept.clear();
  }

  private JavaRDD throughNode(JavaRDD records, Object work) {
    return records.mapPartitionsWithIndex(new ThroughNode((byte[]) work, new SerializableConfiguration(conf)), false);
  }

  /** Runs the tasks, and sends the first record of each as soon as it has succeeded. */
  private void report(Message request, JavaRDD records) {
    scala.Function1 first = new FirstRecord();
    scala.Function2 send = new SendResult(request.fields.get("id"));
    spark.sc().runJob(records.rdd(), first, send, ClassTag$.MODULE$.AnyRef());
  }
}

final class Answer implements Runnable {
  private final Driver driver;
  private final Message request;
  private final HadoopFiles files;
  private final boolean ownsFiles;

  Answer(Driver driver, Message request, HadoopFiles files, boolean ownsFiles) {
    this.driver = driver;
    this.request = request;
    this.files = files;
    this.ownsFiles = ownsFiles;
  }

  public void run() {
    Message reply;
    try {
      reply = driver.answer(request, files);
    } catch (Throwable error) {
      reply = new Message().with("error", error.getMessage() == null ? error.toString() : error.getMessage());
    }
    if (ownsFiles) files.close();
    try {
      Driver.send(request.fields.get("id"), reply);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}

final class ThroughNode implements Function2 {
  private final byte[] work;
  private final SerializableConfiguration conf;

  ThroughNode(byte[] work, SerializableConfiguration conf) {
    this.work = work;
    this.conf = conf;
  }

  public Object call(Object index, Object records) throws IOException {
    return new NodeTask(work, index, (Iterator) records, conf.value());
  }
}

/** A block begins with the number of the task that it goes to, and such a number is its own hash. */
final class Address implements PairFunction {
  public Tuple2 call(Object block) {
    return new Tuple2(Integer.valueOf(ByteBuffer.wrap((byte[]) block).getInt()), block);
  }
}

final class FirstRecord extends AbstractFunction1 implements Serializable {
  public Object apply(Object records) {
    return ((scala.collection.Iterator) records).next();
  }
}

final class SendResult extends AbstractFunction2 {
  private final Object id;

  SendResult(Object id) {
    this.id = id;
  }

  public Object apply(Object task, Object record) {
    try {
      Driver.send(id, new Message().with("task", task).withBody((byte[]) record));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return BoxedUnit.UNIT;
  }
}
