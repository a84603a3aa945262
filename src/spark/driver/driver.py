"""Starts Driver.java. usage: spark-submit driver.py SCRATCH_FOLDER

Only code in an executor's JVM can use Hadoop's file systems there. Spark carries a Java compiler, Janino, so the
classes are built here against the very Spark that runs them, and nobody needs a JDK.
"""

import os
import shutil
import sys

from pyspark import SparkContext

spark = SparkContext()
jvm = spark._jvm


def java_array(item_class, items):
    array = spark._gateway.new_array(item_class, len(items))
    for index, item in enumerate(items):
        array[index] = item
    return array


classes = os.path.join(sys.argv[1], "classes")
sources = [os.path.join(os.path.dirname(__file__), name) for name in os.listdir(os.path.dirname(__file__))]
spark_loader = jvm.Thread.currentThread().getContextClassLoader()
compiler = jvm.org.codehaus.janino.Compiler()
compiler.setIClassLoader(jvm.org.codehaus.janino.ClassLoaderIClassLoader(spark_loader))
compiler.setDestinationDirectory(jvm.java.io.File(classes), True)
compiler.compile(java_array(jvm.java.io.File, [jvm.java.io.File(path) for path in sources if path.endswith(".java")]))

jar = os.path.join(sys.argv[1], "mapfold.jar")
os.rename(shutil.make_archive(classes, "zip", classes), jar)
jar_uri = jvm.java.io.File(jar).toURI()
spark._jsc.addJar(jar_uri.toString())
loader = jvm.java.net.URLClassLoader(java_array(jvm.java.net.URL, [jar_uri.toURL()]), spark_loader)
loader.loadClass("mapfold.Driver").newInstance().serve(spark._jsc)
