# cmake -DSOURCE=FOLDER -DOUTPUT=FILE -P commit.cmake writes the folder's commit as a string literal.
# The file is touched only if that has changed.
execute_process(COMMAND git --git-dir=.git describe --always --abbrev=12 --dirty --exclude=*
  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "\"${commit}\"\n")
