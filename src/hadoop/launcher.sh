#!/bin/sh
# The build installs this as hadoop, hdfs and mapred in dist/hadoop/bin.
exec "${MAPFOLD_NODE:-node}" "${0%/*}/../../cli.cjs" hadoop "$@"
