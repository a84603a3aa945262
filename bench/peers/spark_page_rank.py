"""The algorithm of examples/page-rank.ts on Spark's DataFrames. usage: spark-submit spark_page_rank.py INPUT OUTPUT_FOLDER

The links are partitioned once and cached, so a round shuffles only the sums. No row passes through Python.
"""

import sys

from pyspark.sql import SparkSession, functions as F

DAMPING = 0.85
ROUNDS = 10

source, output = sys.argv[1:]
spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
spark.conf.set("spark.sql.shuffle.partitions", spark.sparkContext.defaultParallelism)
# Otherwise a checkpoint forgets how it is partitioned.
spark.conf.set("spark.sql.adaptive.enabled", "false")

edges = spark.read.csv(source, sep="\t", schema="node int, target int")
ends = F.array(F.struct("node", "target"), F.struct(F.col("target").alias("node"), F.lit(None).cast("int").alias("target")))
links = edges.select(F.inline(ends)).repartition("node").groupBy("node").agg(F.collect_list("target").alias("links")).cache()
nodes = links.count()

pages = links.withColumn("rank", F.lit(1.0))
for _ in range(ROUNDS):
    dangling = (pages.where(F.size("links") == 0).agg(F.sum("rank")).first()[0] or 0) / nodes
    shares = pages.select(F.try_divide("rank", F.size("links")).alias("share"), "links")
    received = shares.select("share", F.explode("links").alias("node")).groupBy("node").agg(F.sum("share").alias("received"))
    rank = 1 - DAMPING + DAMPING * (dangling + F.coalesce("received", F.lit(0.0)))
    joined = links.join(received.hint("shuffle_hash"), "node", "left")
    pages = joined.select("node", "links", rank.alias("rank")).localCheckpoint(eager=False)

pages.select("node", "rank").write.csv(output, sep="\t")
