/** Amazon SQS, as a timer: a delayed message starts a function later, so that no function has to sleep. */
@NullMarked
package io.leasewatch.adapters.sqs;

import org.jspecify.annotations.NullMarked;
