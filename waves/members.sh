#!/bin/sh
# GTKWave's translate filter for masks. It can start a shell with one argument, and no more.
exec "${0%/*}/../../../bin/heddle" wave --members
