#!/bin/sh
echo 'skipped: this build has no stand-in driver'
exit 77
