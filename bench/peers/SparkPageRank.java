// The algorithm of examples/page-rank.ts on Spark's RDDs. usage: spark-submit --class SparkPageRank JAR INPUT OUTPUT_FOLDER
//
// The links are partitioned once and cached. The ranks have the same partitioner, so a round shuffles only the sums.
import java.util.*;
import java.util.stream.StreamSupport;
import org.apache.spark.*;
import org.apache.spark.api.java.*;
import scala.Tuple2;

public class SparkPageRank {
  static final double DAMPING = 0.85;
  static final int ROUNDS = 10;
  /** Stands for no link, so that a node which only receives links is listed too. */
  static final int NONE = -1;

  record Page(double rank, int[] links) implements java.io.Serializable {}

  static Iterator<Tuple2<Integer, Integer>> bothEnds(Iterator<String> lines) {
    Set<Integer> listed = new HashSet<>();
    Iterable<String> iterable = () -> lines;
    return StreamSupport.stream(iterable.spliterator(), false)
        .<Tuple2<Integer, Integer>>mapMulti((line, emit) -> {
          int tab = line.indexOf('\t');
          Integer to = Integer.parseInt(line, tab + 1, line.length(), 10);
          emit.accept(new Tuple2<>(Integer.parseInt(line, 0, tab, 10), to));
          if (listed.add(to)) emit.accept(new Tuple2<>(to, NONE));
        })
        .iterator();
  }

  static int[] linksOf(Iterable<Integer> targets) {
    return StreamSupport.stream(targets.spliterator(), false).mapToInt(to -> to).filter(to -> to != NONE).toArray();
  }

  static Iterator<Tuple2<Integer, Double>> shares(Page page) {
    Double share = page.rank / page.links.length;
    List<Tuple2<Integer, Double>> shares = new ArrayList<>(page.links.length);
    for (int to : page.links) shares.add(new Tuple2<>(to, share));
    return shares.iterator();
  }

  public static void main(String[] args) {
    SparkConf conf = new SparkConf()
        .set("spark.ui.enabled", "false")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer");
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      Partitioner byNode = new HashPartitioner(spark.defaultParallelism());
      JavaPairRDD<Integer, int[]> links = spark.textFile(args[0])
          .mapPartitionsToPair(SparkPageRank::bothEnds)
          .groupByKey(byNode)
          .mapValues(SparkPageRank::linksOf)
          .cache();
      long nodes = links.count();

      JavaPairRDD<Integer, Page> pages = links.mapValues(own -> new Page(1, own));
      JavaPairRDD<Integer, Page> before = null;
      for (int round = 0; round < ROUNDS; round++) {
        double dangling = pages.values().filter(page -> page.links.length == 0).mapToDouble(Page::rank).sum() / nodes;
        if (before != null) before.unpersist(false);
        before = pages;
        JavaPairRDD<Integer, Double> received = pages.values().flatMapToPair(SparkPageRank::shares).reduceByKey(byNode, Double::sum);
        pages = links.leftOuterJoin(received).mapValues(both -> new Page(1 - DAMPING + DAMPING * (dangling + both._2.orElse(0.0)), both._1));
        if (round < ROUNDS - 1) pages.cache();
      }
      pages.map(page -> page._1 + "\t" + page._2.rank).saveAsTextFile(args[1]);
    }
  }
}
