# Run by cpack: Debian wants a changelog in its own form, and that and the man page compressed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${share}/doc/tallyho/changelog
  "tallyho (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n"
  " -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
execute_process(COMMAND gzip -9n doc/tallyho/changelog man/man1/tallyho.1
  WORKING_DIRECTORY ${share} COMMAND_ERROR_IS_FATAL ANY)
