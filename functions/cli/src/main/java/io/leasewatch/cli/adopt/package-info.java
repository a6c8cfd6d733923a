/**
 * Rewrites a team's own Vault Agent templates, so that each renders the same bytes and also writes its sources file. It
 * edits text in place with two small lexers, one for Go templates and one for HCL 1, and can take every edit back.
 */
@NullMarked
package io.leasewatch.cli.adopt;

import org.jspecify.annotations.NullMarked;
