// The named formats. line_template.hpp explains the templates, whose names are the makers' own.
#pragma once

#include <array>

#include "formats/named/named.hpp"

namespace tallyho::formats {

// clang-format off
inline constexpr auto kNamedFormats = std::to_array<NamedFormat>({
  // AWS's Application Load Balancer.
  {.name = "alb", .saved_id = 11,
   .line = R"($type @time $elb $client_ip:$client_port $target_ip:$target_port #request_processing_time )"
           R"($target_processing_time $response_processing_time $elb_status_code $target_status_code )"
           R"($received_bytes $sent_bytes "$request" ... "$user_agent" $ssl_cipher $ssl_protocol )"
           R"($target_group_arn "$trace_id"? "$domain_name"? "$chosen_cert_arn"? $matched_rule_priority )"
           R"($request_creation_time "$actions_executed" "$redirect_url" "$error_reason" )"
           R"("$target_port_list" "$target_status_code_list" "$classification" "$classification_reason" )"
           R"($conn_trace_id "$transformed_host" "$transformed_uri" "$request_transform_status")",
   .aliases = {{{"ip", "client_ip", FieldPart::address}, {"status", "elb_status_code"},
                {"bytes", "sent_bytes"}, {"agent", "user_agent"}, {"vhost", "request", FieldPart::host},
                {"request_time", "request_processing_time..response_processing_time", FieldPart::sum}}},
   .samples = R"(
https 2024-05-06T07:08:09.101112Z app/shop/0a1b 192.0.2.1:5001 10.0.0.7:80 0.001 0.12 0.009 200 201 40 512 "GET https://shop.example:443/u/17?tab=a HTTP/1.1" "Bot \"b\" 1.0" ECDHE TLSv1.2 arn:tg "Root=1-a" "shop.example" "arn:cert" 3 2024-05-06T07:08:08.970000Z "waf,forward" "-" "-" "10.0.0.8:80 10.0.0.7:80" "502 201" "-" "-" TID_1 "-" "/v2" "TransformSuccess" later
ip=192.0.2.1|client_port=5001|time=2024-05-06T07:08:09.101112Z|method=GET|url=https://shop.example:443/u/17?tab=a|vhost=shop.example:443|path=/u/17|query=tab=a|route=/u/:id|protocol=HTTP/1.1|status=200|target_status_code=201|bytes=512|agent=Bot \"b\" 1.0|request_time=0.13|target_ip=10.0.0.7|target_status_code_list=502 201|conn_trace_id=TID_1|request_transform_status=TransformSuccess
h2 2024-05-06T07:08:09.101112Z app/shop/0a1b 2001:db8::1:5001 - -1 -1 -1 503 - 40 0 "GET https://shop.example:443 HTTP/2.0" "-" ECDHE TLSv1.2
ip=2001:db8::1|target_ip=-|status=503|path=/|request_time=|target_processing_time=-1|ssl_protocol=TLSv1.2|trace_id=~
http 2024-05-06T07:08:09.101112Z app/shop/0a1b [2001:db8::1]:5001 - 0.000 -1 -1 400 - 0 272 "- http://shop.example:80- -" "-" - -
ip=2001:db8::1|status=400|method=|url=|request_time=)"},

  // AWS's Classic Load Balancer.
  {.name = "elb", .saved_id = 12,
   .line = R"(@time $elb $client_ip:$client_port $backend_ip:$backend_port #request_processing_time )"
           R"($backend_processing_time $response_processing_time $elb_status_code $backend_status_code )"
           R"($received_bytes $sent_bytes "$request" ... "$user_agent" $ssl_cipher $ssl_protocol)",
   .aliases = {{{"ip", "client_ip", FieldPart::address}, {"status", "elb_status_code"},
                {"bytes", "sent_bytes"}, {"agent", "user_agent"}, {"vhost", "request", FieldPart::host},
                {"request_time", "request_processing_time..response_processing_time", FieldPart::sum}}},
   .samples = R"(
2024-05-06T07:08:09.101112Z shop 192.0.2.1:5001 10.0.0.7:80 0.000071 1.5 0.000029 404 404 0 29 "PUT http://shop.example:80/a?b HTTP/1.1" "curl/8.5" - -
ip=192.0.2.1|backend_port=80|method=PUT|path=/a|query=b|vhost=shop.example:80|status=404|bytes=29|agent=curl/8.5|request_time=1.5001|ssl_protocol=-
2024-05-06T07:08:09.101112Z shop 192.0.2.1:5001 10.0.0.7:22 0.001 0.00002 0.00004 - - 82 305 "- - - " "-" - -
status=-|url=|received_bytes=82|bytes=305|request_time=0.00106
2024-05-06T07:08:09.101112Z shop 192.0.2.1:5001 - -1 -1 -1 504 0 0 0 "GET http://shop.example:80/ HTTP/1.1"
status=504|path=/|request_time=|agent=~)"},

  // The server access log of AWS's S3.
  {.name = "s3", .saved_id = 13,
   .line = R"($bucket_owner $bucket [@time] $remote_ip $requester $request_id $operation $key )"
           R"("$request_uri"? #http_status? $error_code $bytes_sent $object_size $total_time ... )"
           R"($turn_around_time "$referer"? "$user_agent"? $version_id $host_id $signature_version )"
           R"($cipher_suite $authentication_type $host_header $tls_version $access_point_arn $acl_required )"
           R"($source_region)",
   .aliases = {{{"ip", "remote_ip"}, {"user", "requester"}, {"request", "request_uri"},
                {"url", "request_uri", FieldPart::target}, {"status", "http_status"}, {"agent", "user_agent"},
                {"vhost", "host_header"}, {"request_time", "total_time", FieldPart::milliseconds}}},
   .samples = R"(
0a1b photos [06/May/2024:07:08:09 +0000] 192.0.2.1 arn:aws:iam::1:user/bo R1 REST.GET.OBJECT u/17 "GET /u/17?acl HTTP/1.1" 206 - 512 9000 1250 9 "http://a.example/"" "sdk/1 "x"y" - aG9zdA= SigV4 ECDHE AuthHeader photos.s3.example TLSv1.3 - Yes eu-west-1
ip=192.0.2.1|user=arn:aws:iam::1:user/bo|time=06/May/2024:07:08:09 +0000|method=GET|url=/u/17?acl|route=/u/:id|status=206|bytes=512|object_size=9000|request_time=1.25|referer=http://a.example/"|agent=sdk/1 "x"y|vhost=photos.s3.example|acl_required=Yes|source_region=eu-west-1
0a1b photos [06/May/2024:07:08:09 +0000] 192.0.2.1 0a1b R2 REST.COPY.OBJECT_GET a.jpg - 200 - - 48 - - - - -
key=a.jpg|url=|status=200|bytes=-|request_time=|agent=-|version_id=-|vhost=~
0a1b photos [06/May/2024:07:08:09 +0000] - AmazonS3 R3 S3.EXPIRE.OBJECT a.jpg "-" - - - 48 - - "-" "-" v1
ip=-|operation=S3.EXPIRE.OBJECT|status=-|version_id=v1)"},

  // Its options httplog, httpslog and tcplog. A line that is too long is cut.
  {.name = "haproxy", .saved_id = 14,
   .line = R"($client_ip:$client_port [@request_date] $frontend_name_transport $backend_name/$server_name )"
           R"(( #TR/#Tw/#Tc/#Tr/#Ta $status_code $bytes_read $captured_request_cookie )"
           R"($captured_response_cookie $termination_state | #Tw/#Tc/#Tt $bytes_read $termination_state ) )"
           R"(#actconn/#feconn/#beconn/#srv_conn/#retries ... $srv_queue/$backend_queue )"
           R"(( {$captured_request_headers} | ) ( {$captured_response_headers} | ) "$http_request" )"
           R"($fc_err/$ssl_fc_err/$ssl_c_err/$ssl_c_ca_err/$ssl_fc_is_resumed )"
           R"($ssl_fc_sni/$ssl_version/$ssl_ciphers)",
   .aliases = {{{"ip", "client_ip", FieldPart::address}, {"time", "request_date"}, {"request", "http_request"},
                {"status", "status_code"}, {"bytes", "bytes_read"}, {"vhost", "http_request", FieldPart::host},
                {"request_time", "Ta", FieldPart::milliseconds}, {"request_time", "Tt", FieldPart::milliseconds},
                {"frontend_name", "frontend_name_transport", FieldPart::frontend}}},
   .samples = R"(
192.0.2.1:5001 [06/May/2024:07:08:09.101] www shop/s1 10/0/30/69/109 200 2750 - - ---- 1/2/3/4/0 5/6 "GET /u/17?tab=a HTTP/1.1"
ip=192.0.2.1|time=06/May/2024:07:08:09.101|frontend_name=www|vhost=|backend_name=shop|server_name=s1|TR=10|Tr=69|request_time=0.109|status=200|bytes=2750|termination_state=----|srv_conn=4|backend_queue=6|url=/u/17?tab=a|route=/u/:id|captured_request_headers=~
2001:db8::1:5001 [06/May/2024:07:08:09.101] www~ shop/s1 0/0/1/2/+3000 200 +243 id=1 - --VN 1/1/1/1/+2 0/0 {a b} {} "GET https://shop.example/a HTTP/2.0" 0/0/0/0/1 shop.example/TLSv1.3/TLS_AES
ip=2001:db8::1|frontend_name=www|vhost=shop.example|request_time=3|retries=+2|captured_request_headers=a b|captured_response_headers=|path=/a|ssl_fc_is_resumed=1|ssl_version=TLSv1.3
::1:5001 [06/May/2024:07:08:09.101] www www/<NOSRV> -1/-1/-1/-1/8490 -1 0 - - CR-- 2/2/2/0/0 0/0 {} "<BADREQ>"
ip=::1|server_name=<NOSRV>|status=-1|request_time=8.49|request=<BADREQ>|url=
192.0.2.1:5001 [06/May/2024:07:08:09.101] www shop/s1 0/0/0/1/1 200 9 - - ---- 1/1/1/1/0 0/0 "POST /a?cut=her
method=POST|path=/a|protocol=
192.0.2.1:5001 [06/May/2024:07:08:09.101] db db/pg1 7/1/5007 212 cD 1/1/1/1/0 0/0
Tw=7|request_time=5.007|bytes=212|termination_state=cD|status=~|url=~)"},

  // Its default format, and those of Istio. Emissary and stern put a word or two in front.
  {.name = "envoy", .saved_id = 15,
   .line = R"(( [@start_time] | $_ [@start_time] | $_ $_ [@start_time] ) "$request" $response_code )"
           R"($response_flags ( #bytes_received | "$mixer_status" "$upstream_transport_failure_reason" )"
           R"(#bytes_received | "$upstream_transport_failure_reason" #bytes_received | $response_code_details )"
           R"($connection_termination_details "$upstream_transport_failure_reason" #bytes_received ) )"
           R"($bytes_sent $duration $upstream_service_time "$x_forwarded_for" ... "$user_agent" )"
           R"("$x_request_id" "$authority" "$upstream_host" $upstream_cluster $upstream_local_address )"
           R"($downstream_local_address $downstream_remote_address $requested_server_name $route_name)",
   .aliases = {{{"ip", "x_forwarded_for", FieldPart::address},
                {"ip", "downstream_remote_address", FieldPart::address}, {"time", "start_time"},
                {"status", "response_code"}, {"agent", "user_agent"}, {"vhost", "authority"},
                {"request_time", "duration", FieldPart::milliseconds}}},
   .samples = R"(
[2024-05-06T07:08:09.101Z] "POST /u/17 HTTP/2" 200 - 120 9000 30 28 "192.0.2.1,10.0.0.2" "curl/8.5" "r-1" "shop.example" "10.0.0.7:80"
ip=192.0.2.1|time=2024-05-06T07:08:09.101Z|method=POST|url=/u/17|protocol=HTTP/2|status=200|bytes_received=120|bytes=9000|request_time=0.03|agent=curl/8.5|vhost=shop.example|upstream_host=10.0.0.7:80|upstream_cluster=~
[2024-05-06T07:08:09.101Z] "GET /a HTTP/1.1" 503 UF,URX upstream_reset{refused} - "delayed connect error" 0 91 1002 - "-" "Go" "r-2" "shop:80" "10.0.0.7:80" outbound_80 - 10.0.0.9:80 10.0.0.3:4000 - default
ip=10.0.0.3|status=503|response_flags=UF,URX|response_code_details=upstream_reset{refused}|upstream_transport_failure_reason=delayed connect error|bytes=91|request_time=1.002|route_name=default
[2024-05-06T07:08:09.101Z] "- - -" 0 - - - "-" 5 7 9 - "-" "-" "-" "-" "10.0.0.7:5432" db - 10.0.0.9:5432 [2001:db8::1]:4000 - -
ip=2001:db8::1|status=0|url=|bytes=7|request_time=0.009
ACCESS [2024-05-06T07:08:09.101Z] "GET /a HTTP/1.1" 200 - "-" "-" 1 2 0 0 "-" "Go" "r-3" "shop" "-"
ip=-|url=/a|bytes=2|request_time=0|mixer_status=-)"},

  // Older versions lack the second pair of brackets.
  {.name = "ingress-nginx", .saved_id = 16, .extends_access = true,
   .line = R"($_ $_ "$_" "$_" #request_length #request_time [$proxy_upstream_name] )"
           R"(( [$proxy_alternative_upstream_name] | ) *upstream_addr *upstream_response_length )"
           R"(*upstream_response_time *upstream_status ... $req_id)",
   .samples = R"(
192.0.2.1 - bo [06/May/2024:07:08:09 +0000] "GET /u/17 HTTP/2.0" 200 512 "-" "curl/8.5" 89 0.031 [shop-80] [] 10.0.0.8:80, 10.0.0.7:80 : 10.0.0.6:80 0, 9 : 512 0.001, 0.01 : 0.02 502, 404 : 200 5e1f
ip=192.0.2.1|user=bo|route=/u/:id|status=200|bytes=512|agent=curl/8.5|request_length=89|request_time=0.031|proxy_upstream_name=shop-80|upstream_addr=10.0.0.8:80, 10.0.0.7:80 : 10.0.0.6:80|upstream_response_time=0.001, 0.01 : 0.02|upstream_status=502, 404 : 200|req_id=5e1f
192.0.2.1 - - [06/May/2024:07:08:09 +0000] "\x16\x03" 400 150 "-" "-" 0 0.000 [] [] - - - - 5e20
url=|status=400|proxy_upstream_name=|upstream_status=-|req_id=5e20
192.0.2.1 - [192.0.2.1] - - [06/May/2024:07:08:09 +0000] "GET / HTTP/1.1" 200 5 "-" "-" 70 0.002 [shop-80] [2001:db8::7]:80 5 0.002 200
ip=192.0.2.1|user=-|proxy_alternative_upstream_name=~|upstream_addr=[2001:db8::7]:80|upstream_status=200|req_id=~)"},

  // Its common format. Version 1 leaves a dash without quotes.
  {.name = "traefik", .saved_id = 17, .extends_access = true,
   .line = R"($_ $_ "$_"? "$_"? #RequestCount? "$RouterName"? "$ServiceURL"? ~Duration)",
   .aliases = {{{"request_time", "Duration", FieldPart::milliseconds}}},
   .samples = R"(
192.0.2.1 - - [06/May/2024:07:08:09 +0000] "GET /u/17 HTTP/1.1" 200 512 "-" "curl/8.5" 42 "shop@docker" "http://10.0.0.7:80" 12ms
ip=192.0.2.1|route=/u/:id|status=200|bytes=512|agent=curl/8.5|RequestCount=42|RouterName=shop@docker|ServiceURL=http://10.0.0.7:80|Duration=12ms|request_time=0.012
192.0.2.1 - - [06/May/2024:07:08:09 +0000] "GET /ws HTTP/1.1" - - "-" "Go" 43 "-" "-" 60000ms
url=/ws|status=-|bytes=-|agent=Go|request_time=60
192.0.2.1 - - [06/May/2024:07:08:09 +0000] "GET / HTTP/1.1" 404 19 - - 44 - - 0ms
status=404|RouterName=-|request_time=0)"},
});
// clang-format on

}  // namespace tallyho::formats
