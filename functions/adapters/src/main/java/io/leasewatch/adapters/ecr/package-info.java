/** Amazon ECR: which image a tag names, and whether a digest can still be pulled. */
@NullMarked
package io.leasewatch.adapters.ecr;

import org.jspecify.annotations.NullMarked;
