/** How an app that fetches from Vault itself, with no Agent, tells the reporter which lease it has. */
@NullMarked
package io.leasewatch.example.spring;

import org.jspecify.annotations.NullMarked;
