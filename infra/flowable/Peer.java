import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import org.flowable.common.engine.impl.identity.Authentication;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Flowable's REST application as its starter configures it. Java runs this file from source. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class Peer {
  public static void main(String[] arguments) {
    SpringApplication.run(Peer.class, arguments);
  }

  /** It listens on loopback only, and takes the caller's word for who they are. */
  @Bean
  Filter actAsNamedUser() {
    return (request, response, chain) -> {
      Authentication.setAuthenticatedUserId(((HttpServletRequest) request).getHeader("X-User"));
      try {
        chain.doFilter(request, response);
      } finally {
        Authentication.setAuthenticatedUserId(null);
      }
    };
  }
}
