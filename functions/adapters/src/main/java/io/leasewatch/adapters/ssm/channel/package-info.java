/**
 * A client for Session Manager's data channel, which the SDK lacks. It reads one command's output and types nothing.
 * The protocol is defined by the sources of AWS's session-manager-plugin and amazon-ssm-agent.
 */
@NullMarked
package io.leasewatch.adapters.ssm.channel;

import org.jspecify.annotations.NullMarked;
