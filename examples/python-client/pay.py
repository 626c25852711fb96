"""Sends a payment by gRPC, with a client generated from the shipped protos. docs/api.md has the commands."""

import os
import uuid

import grpc
from countersign.money.v1.amount_pb2 import Amount
from countersign.payments.v1.payments_pb2 import InitiatePaymentRequest
from countersign.payments.v1.payments_pb2_grpc import PaymentServiceStub
from countersign.sagas.v1.sagas_pb2 import WatchEventsRequest
from countersign.sagas.v1.sagas_pb2_grpc import SagaServiceStub

metadata = [("authorization", "Bearer " + os.environ["TOKEN"])]

with grpc.insecure_channel(os.environ.get("ADDRESS", "127.0.0.1:7402")) as channel:
    events = SagaServiceStub(channel).WatchEvents(WatchEventsRequest(saga="payment"), metadata=metadata)
    print("watching from cursor", next(events).cursor)

    request = InitiatePaymentRequest(
        correlation_id=str(uuid.uuid4()),
        debtor_account="DEMO-BAKERY-EUR",
        creditor_account="GB82WEST12345698765432",
        creditor_name="Example Supplies Ltd",
        amount=Amount(value="12.50", currency="EUR"),
    )
    payment = PaymentServiceStub(channel).InitiatePayment(request, metadata=metadata, timeout=10).payment
    print("the call says", payment.status)

    for message in events:
        if message.event.correlation_id == payment.correlation_id:
            print("event", message.cursor, "says", message.event.status)
            if message.event.status != "processing":
                break
