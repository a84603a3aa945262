"""Word count on Spark's DataFrame API. usage: spark-submit spark_word_count.py INPUT OUTPUT_FOLDER"""

import sys

from pyspark.sql import SparkSession, functions as F

source, output = sys.argv[1:]
spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
spark.conf.set("spark.sql.shuffle.partitions", spark.sparkContext.defaultParallelism)

# Cleans each distinct token once, not each occurrence.
tokens = spark.read.text(source).select(F.explode(F.split("value", " ")).alias("token")).groupBy("token").count()
words = tokens.select(F.regexp_replace(F.lower("token"), "[^a-z0-9]", "").alias("word"), "count")
totals = words.groupBy("word").agg(F.sum("count").alias("n")).where("word != ''")
totals.coalesce(1).sortWithinPartitions("word").select(F.concat_ws("\t", "word", "n")).write.text(output)
