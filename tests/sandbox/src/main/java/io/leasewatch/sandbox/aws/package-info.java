/** The one endpoint for all of AWS. It knows who calls, checks their rights, injects faults, records each call, and hands it to a stand-in or to moto. */
@NullMarked
package io.leasewatch.sandbox.aws;

import org.jspecify.annotations.NullMarked;
