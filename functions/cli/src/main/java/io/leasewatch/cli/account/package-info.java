/** How a command finds the AWS account, the stack and its table, and gets an audit from here or from the stack. */
@NullMarked
package io.leasewatch.cli.account;

import org.jspecify.annotations.NullMarked;
