import java.io.IOException;
import java.math.BigDecimal;
import java.util.StringTokenizer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Three of the examples on Hadoop's local runner, on every core. usage: HadoopJobs JOB INPUT OUTPUT_FOLDER */
public class HadoopJobs {
  public static class WordMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
    private static final Pattern UNWANTED = Pattern.compile("[^a-zA-Z0-9\\s]");
    private static final LongWritable ONE = new LongWritable(1);
    private final Text word = new Text();

    @Override
    public void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      var words = new StringTokenizer(UNWANTED.matcher(line.toString()).replaceAll("").toLowerCase());
      while (words.hasMoreTokens()) {
        word.set(words.nextToken());
        context.write(word, ONE);
      }
    }
  }

  /** Emits the user with "sex, tab, amount". Only the item can hold a comma, so the amount is the last cell. */
  public static class SaleMapper extends Mapper<LongWritable, Text, Text, Text> {
    private final Text user = new Text();
    private final Text sale = new Text();

    @Override
    public void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      boolean isHeader = offset.get() == 0;
      if (isHeader) return;
      String[] cells = line.toString().split(",");
      user.set(cells[1]);
      sale.set(cells[2] + "\t" + cells[cells.length - 1]);
      context.write(user, sale);
    }
  }

  public static class SexPartitioner extends Partitioner<Text, Text> {
    @Override
    public int getPartition(Text user, Text sale, int reducers) {
      int firstCharacter = sale.charAt(0);
      return firstCharacter == '男' ? 0 : firstCharacter == '女' ? 1 : 2;
    }
  }

  public static class TotalReducer extends Reducer<Text, Text, Text, Text> {
    @Override
    public void reduce(Text user, Iterable<Text> sales, Context context) throws IOException, InterruptedException {
      var total = BigDecimal.ZERO;
      String[] sexAndAmount = null;
      for (Text sale : sales) {
        sexAndAmount = sale.toString().split("\t");
        total = total.add(new BigDecimal(sexAndAmount[1]));
      }
      context.write(user, new Text(sexAndAmount[0] + "\t" + total.toPlainString()));
    }
  }

  public static class LineMapper extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    public void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static class OnceReducer extends Reducer<Text, NullWritable, Text, NullWritable> {
    @Override
    public void reduce(Text line, Iterable<NullWritable> copies, Context context)
        throws IOException, InterruptedException {
      context.write(line, NullWritable.get());
    }
  }

  public static void main(String[] args) throws Exception {
    var settings = new Configuration();
    int cores = Runtime.getRuntime().availableProcessors();
    settings.setInt("mapreduce.local.map.tasks.maximum", cores);
    settings.setInt("mapreduce.local.reduce.tasks.maximum", cores);
    settings.setInt("mapreduce.client.completion.pollinterval", 50);
    settings.set("hadoop.tmp.dir", args[2] + ".scratch");

    Job job = Job.getInstance(settings);
    job.setOutputKeyClass(Text.class);
    switch (args[0]) {
      case "word-count" -> {
        job.setMapperClass(WordMapper.class);
        job.setCombinerClass(LongSumReducer.class);
        job.setReducerClass(LongSumReducer.class);
        job.setOutputValueClass(LongWritable.class);
        job.setNumReduceTasks(4);
      }
      case "sales-by-sex" -> {
        job.setMapperClass(SaleMapper.class);
        job.setPartitionerClass(SexPartitioner.class);
        job.setReducerClass(TotalReducer.class);
        job.setOutputValueClass(Text.class);
        job.setNumReduceTasks(3);
      }
      case "dedupe" -> {
        job.setMapperClass(LineMapper.class);
        job.setReducerClass(OnceReducer.class);
        job.setOutputValueClass(NullWritable.class);
      }
      default -> throw new IllegalArgumentException("no such job: " + args[0]);
    }
    FileInputFormat.addInputPath(job, new Path(args[1]));
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    System.exit(job.waitForCompletion(false) ? 0 : 1);
  }
}
